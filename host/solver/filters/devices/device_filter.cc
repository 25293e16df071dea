#include "host/solver/filters/devices/device_filter.h"

#include "host/rules/pod_volumes.h"

namespace berth {

class DeviceFilter::PodState final : public CycleState {
 public:
  PodState(DeviceFilter& owner, const Pod& pod, const Profile& profile) : owner_(owner), pod_(pod), profile_(profile) {}

  void reject_nodes(Plugin plugin, NodeRejections& rejections) override {
    owner_.claims_.emplace(pod_, profile_, owner_.state_.claims(), rejections.nodes().node_count());
    owner_.found_ = &owner_.findings_.of(claims(), profile_.rules());
    if (claims().has_allocated_claims()) return CycleState::reject_nodes(plugin, rejections);
    for (std::size_t kind = 0; kind < owner_.found_->masks.size(); ++kind) {
      const std::vector<Word>& mask = owner_.found_->masks[kind];
      if (mask.empty()) continue;
      const Objections objections = claims().filter({}, {static_cast<AllocationResult::Kind>(kind)});
      unite(rejections.mask_for(plugin, objections.front()), mask);
    }
  }

  Objections filter(Plugin /*plugin*/, NodeId node, std::span<const MovedPod> /*moved*/) const override {
    return claims().filter(node_at(node), owner_.found_->by_node[node]);
  }

  FailurePtr error_on(NodeId node) const override { return claims().error_on(node_at(node)).failure; }

  bool scores(Plugin /*plugin*/) const override { return filters() && claims().has_alternatives(); }

  std::vector<std::int64_t> score(Plugin /*plugin*/, std::span<const NodeId> nodes) const override {
    std::vector<std::int64_t> scores(nodes.size());
    std::ranges::transform(nodes, scores.begin(), [this](NodeId node) {
      return claims().raw_score(node_at(node), owner_.found_->by_node[node]);
    });
    normalise_device_scores(scores);
    return scores;
  }

  void post_filter(absl::FunctionRef<Objections(NodeId)> objections_to, Reservations& chosen) override {
    if (!filters()) return;
    const NodeTable& nodes = owner_.state_.nodes();
    const ClaimPtr claim = claims().claim_to_free([&](const NodeRule& reach) {
      for (NodeId node = 0; node < nodes.slot_count(); ++node) {
        if (nodes.is_present(node) && !satisfies(node_at(node), reach) &&
            objections_to(node) == Objections{{Reason::kClaimOutOfReach}})
          return true;
      }
      return false;
    });
    if (!claim) return;
    chosen.freed.push_back(claim);
    if (!owner_.state_.claims().devices().is_live) owner_.state_.change_claim(deallocated(*claim));
  }

  void reserve(NodeId node, Reservations& chosen) override {
    if (!filters()) return;
    chosen.claims = claims().reserve(node_at(node));
    for (const ClaimChoice& each : chosen.claims) owner_.state_.change_claim({each.claim->key, each.claim});
  }

 private:
  bool filters() const { return profile_.runs(Plugin::kDynamicResources, Point::kFilter); }
  const PodClaims& claims() const { return owner_.claims_.value(); }
  const Node& node_at(NodeId node) const { return *owner_.state_.nodes().last_node(node); }

  DeviceFilter& owner_;
  const Pod& pod_;
  const Profile& profile_;
};

std::unique_ptr<CycleState> DeviceFilter::pre_filter(const Pod& pod, const Profile& profile) {
  return std::make_unique<PodState>(*this, pod, profile);
}

}  // namespace berth
