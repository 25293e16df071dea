#include "host/rules/devices/pod_claims.h"

#include <fmt/format.h>

#include "host/base/check.h"
#include "host/model/requests.h"
#include "host/rules/messages.h"
#include "host/rules/pod_volumes.h"

namespace berth {
namespace {

constexpr std::size_t kMostConsumers = 256;
constexpr int kMostAlternatives = 8;

bool counts_on(const Node& node, const ResourceClaim& claim) {
  return claim.spec->extended_resource.empty() || is_served_by_class(claim.spec->extended_resource, node);
}

bool is_reserved_for(const Pod& pod, const ResourceClaim& claim) {
  return std::ranges::any_of(claim.reserved_for, [&](const ClaimUser& each) { return is_pod(each, pod); });
}

int score_alternatives(const ClaimSpec& spec, const Allocation& allocation) {
  int score = 0;
  for (const DeviceRequest& request : spec.requests) {
    for (int index = 0; request.has_alternatives && index < std::ssize(request.asks); ++index) {
      if (std::ranges::count(allocation.results, request.asks[index].full_name, &Allocation::Result::request) > 0)
        score += kMostAlternatives - index;
    }
  }
  return score;
}

/// A request for each container that keeps running, and one for what an init container needs beyond theirs.
ClaimSpecPtr claim_for_resource(Symbol resource, const PodSpec& pod, const DeviceClass& device_class) {
  ClaimSpec spec{.extended_resource = resource};
  std::vector<Container> containers = pod.init_containers;
  std::ranges::copy(pod.containers, std::back_inserter(containers));
  std::int64_t left = aggregate(pod, &Container::requests).get(resource).amount(resource);
  for (const bool keeps_running : {true, false}) {
    for (std::size_t index = 0; index < containers.size() && left > 0; ++index) {
      const ResourceList& requests = containers[index].requests;
      const std::int64_t amount = requests.get(resource).amount(resource);
      if (amount == 0 || keeps_running != (containers[index].is_sidecar || index >= pod.init_containers.size()))
        continue;
      const auto place = std::ranges::find(requests, resource, &ResourceList::Entry::first) - requests.begin();
      const Symbol name(fmt::format("container-{}-request-{}", index, place));
      spec.requests.push_back({name, {{name, name, device_class.name, {}, keeps_running ? amount : left}}});
      left -= spec.requests.back().asks.front().count;
    }
  }
  return std::make_shared<const ClaimSpec>(std::move(spec));
}

template <class... Parts>
[[noreturn]] void hold_back(fmt::format_string<Parts...> text, Parts&&... parts) {
  throw AttemptError(Outcome::kWaiting, fmt::format(text, std::forward<Parts>(parts)...));
}

}  // namespace

PodClaims::PodClaims(const Pod& pod, const Profile& profile, const ClaimLedger& ledger, std::int32_t nodes)
    : pod_(pod), profile_(profile), ledger_(ledger) {
  for (const PodClaim& entry : pod.spec().claims) {
    std::optional<ClaimKey> key = claim_key(pod, entry);
    const auto is_same = [&](const Entry& each) { return each.claim->key == *key; };
    if (key && std::ranges::none_of(entries_, is_same))
      entries_.push_back({entry.name, find_claim(entry, std::move(*key))});
  }
  for (const Entry& each : entries_) {
    if (!each.claim->allocation) check_requests(*each.claim, nodes);
  }
}

ClaimPtr PodClaims::find_claim(const PodClaim& entry, ClaimKey key) const {
  const Devices& devices = ledger_.devices();
  if (ClaimPtr claim = ledger_.find(key)) {
    if (claim->terminating) hold_back(R"(resourceclaim "{}" is being deleted)", key.second);
    if (entry.source == PodClaim::Source::kTemplate && !is_pod(claim->owner, pod_))
      hold_back("ResourceClaim {} was not created for pod {} (pod is not owner)", display_name(key), pod_.full_name());
    return claim;
  }
  if (!is_made_by_berth(key)) hold_back(R"(could not find ResourceClaim "{}")", display_name(key));
  if (devices.is_live) {
    hold_back(R"(pod "{}": ResourceClaim not created yet from template "{}")", pod_.full_name(),
              entry.source_name.text());
  }
  ClaimSpecPtr spec;
  if (entry.source == PodClaim::Source::kExtendedResource) {
    spec = claim_for_resource(entry.source_name, pod_.spec(), *devices.class_for(entry.source_name));
  } else if (const ClaimSpecPtr* found = find_in(devices.templates, {key.first, entry.source_name})) {
    spec = *found;
  } else {
    hold_back(R"(could not find ResourceClaimTemplate "{}/{}")", key.first.text(), entry.source_name.text());
  }
  return std::make_shared<const ResourceClaim>(
      ResourceClaim{.key = std::move(key), .spec = std::move(spec), .owner = {pod_.name, pod_.uid}});
}

void PodClaims::check_requests(const ResourceClaim& claim, std::int32_t nodes) const {
  const Devices& devices = ledger_.devices();
  const auto refuse = [](std::string_view why) { throw AttemptError(Outcome::kNotModelled, why); };
  for (const DeviceRequest& request : claim.spec->requests) {
    for (const DeviceAsk& ask : request.asks) {
      const DeviceClass* device_class = find_in(devices.classes, ask.device_class);
      if (device_class == nullptr) {
        const std::string problem =
            fmt::format("request {}: device class {} does not exist", ask.full_name.text(), ask.device_class.text());
        throw AttemptError(describe_pre_filter(Plugin::kDynamicResources, problem, pod_, profile_, nodes));
      }
      for (const std::vector<Symbol>* selectors : {&device_class->selectors, &ask.selectors}) {
        for (const Symbol each : *selectors) {
          const std::string& problem = ledger_.catalog().compiled(each).problem();
          if (!problem.empty()) refuse("a device selector " + problem);
        }
      }
    }
  }
  if (!devices.gap.empty()) refuse(devices.gap);
  if (!claim.spec->unmodelled_field.empty())
    refuse(fmt::format("claim {} has {}", display_name(claim.key), claim.spec->unmodelled_field.text()));
  if (!claim.is_from_server && devices.namespaces_with_quota.contains(claim.key.first))
    refuse("a ResourceQuota limits the claims or devices of its namespace");
  const Symbol resource = claim.spec->extended_resource;
  for (const auto* scored : {&profile_.scored_resources, &profile_.balanced_resources}) {
    if (std::ranges::count(*scored, resource, &WeightedResource::name) > 0)
      refuse(fmt::format("the profile scores {}, which a DeviceClass serves", resource.text()));
  }
}

std::vector<ClaimToAllocate> PodClaims::to_allocate(const Node& node) const {
  std::vector<ClaimToAllocate> claims;
  for (const auto& [name, claim] : entries_) {
    if (!claim->allocation && counts_on(node, *claim)) claims.push_back({&claim->key, claim->spec.get()});
  }
  return claims;
}

bool PodClaims::has_alternatives() const {
  return std::ranges::any_of(entries_, [](const Entry& each) {
    return std::ranges::any_of(each.claim->spec->requests, &DeviceRequest::has_alternatives);
  });
}

bool PodClaims::has_allocated_claims() const {
  return std::ranges::any_of(entries_, [](const Entry& each) { return each.claim->allocation.has_value(); });
}

PodClaims::Finding PodClaims::search(const Node& node, std::span<const DevicePool> pools) const {
  const std::vector<ClaimToAllocate> claims = to_allocate(node);
  const AllocationResult result = allocate(claims, pools, ledger_, profile_.rules());
  int score = 0;
  for (std::size_t index = 0; index < result.allocations.size(); ++index)
    score += score_alternatives(*claims[index].spec, result.allocations[index]);
  return {result.kind, static_cast<std::int16_t>(score)};
}

const ResourceClaim* PodClaims::first_full_claim() const {
  for (const auto& [name, claim] : entries_) {
    if (claim->reserved_for.size() >= kMostConsumers && !is_reserved_for(pod_, *claim)) return claim.get();
  }
  return nullptr;
}

Objections PodClaims::filter(const Node& node, Finding finding) const {
  switch (finding.kind) {
    case AllocationResult::kNoDevices: return {{Reason::kNoDevices}};
    case AllocationResult::kInvalidPools: return {{Reason::kInvalidPools}};
    case AllocationResult::kError:
    case AllocationResult::kNotModelled: return {{Reason::kError}};
    case AllocationResult::kAllocated: break;
  }
  for (const auto& [name, claim] : entries_) {
    if (claim->allocation && claim->allocation->node_selector && !satisfies(node, *claim->allocation->node_selector))
      return {{Reason::kClaimOutOfReach}};
  }
  // The API server would refuse one more, whichever node had won.
  return unless(first_full_claim() == nullptr, Reason::kError);
}

AttemptError PodClaims::error_on(const Node& node) const {
  const AllocationResult result =
      allocate(to_allocate(node), ledger_.catalog().pools_for(node), ledger_, profile_.rules());
  if (result.kind == AllocationResult::kNotModelled) return {Outcome::kNotModelled, result.problem};
  if (result.kind == AllocationResult::kError)
    return {Outcome::kError, R"(running "DynamicResources" filter plugin: )" + result.problem};
  const ClaimKey& full = first_full_claim()->key;
  return {Outcome::kError,
          fmt::format(R"(running PreBind plugin "DynamicResources": add reservation to claim {}: )"
                      R"(ResourceClaim.resource.k8s.io "{}" is invalid: status.reservedFor: Too many: {}: )"
                      "must have at most {} items",
                      display_name(full), full.second, kMostConsumers + 1, kMostConsumers)};
}

std::int64_t PodClaims::raw_score(const Node& node, Finding finding) const {
  if (!has_allocated_claims()) return finding.score;
  if (to_allocate(node).empty()) return 0;
  std::int64_t score = finding.score;
  for (const auto& [name, claim] : entries_)
    score += claim->allocation ? score_alternatives(*claim->spec, *claim->allocation) : 0;
  return score;
}

ClaimPtr PodClaims::claim_to_free(absl::FunctionRef<bool(const NodeRule&)> rules_out_a_node) const {
  if (!profile_.runs(Plugin::kDynamicResources, Point::kPostFilter)) return nullptr;
  for (const auto& [name, claim] : entries_) {
    if (claim->allocation && claim->allocation->node_selector &&
        std::ranges::all_of(claim->reserved_for, [this](const ClaimUser& each) { return is_pod(each, pod_); }) &&
        rules_out_a_node(*claim->allocation->node_selector))
      return claim;
  }
  return nullptr;
}

std::vector<ClaimChoice> PodClaims::reserve(const Node& node) const {
  AllocationResult result = allocate(to_allocate(node), ledger_.catalog().pools_for(node), ledger_, profile_.rules());
  BERTH_CHECK(result.kind == AllocationResult::kAllocated);
  auto allocation = result.allocations.begin();
  std::vector<ClaimChoice> choices;
  for (const auto& [name, claim] : entries_) {
    if (!counts_on(node, *claim)) continue;
    auto next = std::make_shared<ResourceClaim>(*claim);
    if (!claim->allocation) next->allocation = std::move(*allocation++);
    if (!is_reserved_for(pod_, *claim)) next->reserved_for.push_back({pod_.name, pod_.uid});
    choices.push_back({name, std::move(next), !claim->allocation});
  }
  return choices;
}

void normalise_device_scores(std::vector<std::int64_t>& scores) {
  const std::int64_t highest = std::max<std::int64_t>(std::ranges::max(scores), 1);
  for (std::int64_t& each : scores) each = each * kMaxNodeScore / highest;
}

}  // namespace berth
