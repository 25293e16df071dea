#include "host/rules/extensions.h"

#include <fmt/format.h>

#include "host/model/requests.h"

namespace berth {
namespace {

std::optional<std::string_view> value_of(const Labels& labels, std::string_view key) {
  const auto found = std::ranges::find(labels, key, [](const Labels::Entry& entry) { return entry.first.text(); });
  return found == labels.end() ? std::nullopt : std::optional(found->second.text());
}

std::int64_t amount_of(const ResourceList& list, std::string_view resource) {
  const Symbol name(resource);
  return list.get(name).amount(name);
}

class PodView final : public plugin::Pod {
 public:
  explicit PodView(const berth::Pod& pod) : pod_(pod) {}

  std::string_view name() const override { return pod_.name; }
  std::string_view name_space() const override { return pod_.pod_template->name_space.text(); }
  std::int32_t priority() const override { return pod_.pod_template->priority; }
  std::optional<std::string_view> label(std::string_view key) const override {
    return value_of(pod_.pod_template->labels, key);
  }
  std::optional<std::string_view> annotation(std::string_view key) const override {
    return pod_.pod_template->original ? value_of(pod_.pod_template->original->annotations, key) : std::nullopt;
  }
  std::int64_t request(std::string_view resource) const override {
    return amount_of(total_requests(pod_.spec(), RequestUse::kFilter), resource);
  }

 private:
  const berth::Pod& pod_;
};

template <class Call>
auto guarded(Plugin plugin, const Call& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    throw AttemptError(Outcome::kError, fmt::format("plugin \"{}\" failed: {}", info(plugin).name, error.what()));
  }
}

}  // namespace

std::optional<std::string_view> NodeView::label(std::string_view key) const { return value_of(node_->labels, key); }

std::optional<std::string_view> NodeView::annotation(std::string_view key) const {
  return node_->original ? value_of(node_->original->annotations, key) : std::nullopt;
}

std::int64_t NodeView::allocatable(std::string_view resource) const { return amount_of(node_->allocatable, resource); }

Objections run_custom_filter(Plugin plugin, const Profile& profile, const Pod& pod, const NodeView& node) {
  const auto rejection = guarded(plugin, [&] { return profile.custom.at(plugin).filter->filter(PodView(pod), node); });
  if (!rejection) return {};
  return {{Reason::kStated, Symbol(rejection->reason), rejection->eviction_may_help}};
}

std::vector<std::int64_t> run_custom_score(Plugin plugin, const Profile& profile, const Pod& pod,
                                           std::span<const NodeView* const> nodes) {
  return guarded(plugin, [&] {
    const plugin::Score& scorer = *profile.custom.at(plugin).score;
    std::vector<std::int64_t> scores;
    scores.reserve(nodes.size());
    for (const NodeView* node : nodes) scores.push_back(scorer.score(PodView(pod), *node));
    scorer.normalize(scores);
    for (const std::int64_t score : scores) {
      if (score < 0 || score > kMaxNodeScore)
        throw std::range_error(fmt::format("a score of {} is not within 0 to 100", score));
    }
    return scores;
  });
}

}  // namespace berth
