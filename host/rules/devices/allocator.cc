#include "host/rules/devices/allocator.h"

#include <fmt/format.h>

namespace berth {
namespace {

constexpr std::int64_t kMostDevicesInClaim = 32;
constexpr std::int64_t kMostSteps = 200'000;

/// Ends the whole search.
struct SearchEnd {
  AllocationResult::Kind kind;
  std::string problem;
};

/// Merges the requirements of the slices that an allocation draws on.
void require_reach_of(const ResourceSlice& slice, std::optional<NodeRule>& nodes) {
  if (!slice.node_selector) return;
  if (!nodes) nodes.emplace(1);
  for (const auto list : {&NodeSelectorTerm::on_labels, &NodeSelectorTerm::on_name}) {
    for (const Requirement& each : slice.node_selector->front().*list) {
      if (std::ranges::count(nodes->front().*list, each) == 0) (nodes->front().*list).push_back(each);
    }
  }
}

/// Depth first over claims, requests and devices. Upstream tries every order of a request's devices, of which the
/// first to succeed is always the one in list order, so only that is tried here.
class Search {
 public:
  Search(std::span<const ClaimToAllocate> claims, std::span<const DevicePool> pools, const ClaimLedger& ledger,
         Rules rules)
      : claims_(claims), pools_(pools), ledger_(ledger), catalog_(ledger.catalog()), rules_(rules) {
    for (const DevicePool& pool : pools) {
      if (rules.has(Since::kBrokenPoolsAreSkipped) && (!pool.is_complete || !pool.duplicate.empty())) continue;
      for (const DeviceRow row : pool.rows) candidates_.push_back({row, &pool});
    }
  }

  AllocationResult run() {
    for (std::size_t claim = 0; claim < claims_.size(); ++claim) prepare(claim);
    if (solve_request(0) == kSolved) return {AllocationResult::kAllocated, allocations()};
    const bool blames_pools = rules_.has(Since::kBrokenPoolsAreSkipped) &&
                              std::ranges::any_of(pools_, [](const auto& each) { return !each.duplicate.empty(); });
    return {blames_pools ? AllocationResult::kInvalidPools : AllocationResult::kNoDevices};
  }

 private:
  enum Step : std::uint8_t { kSolved, kFailed, kTooLarge };

  struct Candidate {
    DeviceRow row;
    const DevicePool* pool;
  };

  /// An ask, and what was learnt of it before the search.
  struct Want {
    std::size_t claim;
    const DeviceRequest* request;
    const DeviceAsk* ask;
    const DeviceClass* device_class;
    std::vector<DeviceRow> all;  ///< For kAll, every match, in use or not.

    bool wants_all() const { return ask->count == DeviceAsk::kAll; }
    std::int64_t count() const { return wants_all() ? std::ssize(all) : ask->count; }
  };

  struct Taken {
    const Want* want;
    DeviceRow row;
  };

  template <class... Parts>
  [[noreturn]] void fail(const Want& want, fmt::format_string<Parts...> text, Parts&&... parts) const {
    throw SearchEnd{AllocationResult::kError,
                    fmt::format("claim {}, request {}: {}", display_name(*claims_[want.claim].key),
                                want.ask->name.text(), fmt::format(text, std::forward<Parts>(parts)...))};
  }

  void prepare(std::size_t claim) {
    std::int64_t fewest = 0;
    for (const DeviceRequest& request : claims_[claim].spec->requests) {
      std::vector<Want>& wants = requests_.emplace_back();
      wants.reserve(request.asks.size());
      for (const DeviceAsk& ask : request.asks) {
        Want& want = wants.emplace_back(Want{claim, &request, &ask, &catalog_.devices().classes.at(ask.device_class)});
        if (!want.wants_all()) continue;
        // Upstream caches the first two alternatives' matches under one key.
        const bool repeats_first =
            wants.size() == 2 && wants[0].wants_all() && !rules_.has(Since::kAlternativesKeepTheirDevices);
        want.all = repeats_first ? wants[0].all : list_matches(want);
      }
      fewest += std::ranges::min_element(wants, {}, &Want::count)->count();
    }
    if (fewest <= kMostDevicesInClaim) return;
    throw SearchEnd{AllocationResult::kError,
                    fmt::format("claim {}: number of requested devices {} exceeds the claim limit of {}",
                                display_name(*claims_[claim].key), fewest, kMostDevicesInClaim)};
  }

  std::vector<DeviceRow> list_matches(const Want& want) const {
    std::vector<DeviceRow> rows;
    for (const DevicePool& pool : pools_) {
      if (!pool.is_complete || !pool.duplicate.empty()) {
        fail(want, "asks for all devices, but resource pool {}/{} is currently {}", pool.first_slice->driver.text(),
             pool.first_slice->pool.text(), pool.is_complete ? "invalid" : "being updated");
      }
      std::ranges::copy_if(pool.rows, std::back_inserter(rows), [&](DeviceRow row) { return selects(want, row); });
    }
    return rows;
  }

  bool selects(const Want& want, DeviceRow row) const {
    for (const std::vector<Symbol>* list : {&want.device_class->selectors, &want.ask->selectors}) {
      for (std::size_t index = 0; index < list->size(); ++index) {
        const cel::Verdict& verdict = catalog_.verdict((*list)[index], row);
        if (verdict.kind == cel::Verdict::kMatches) continue;
        if (verdict.kind == cel::Verdict::kDoesNotMatch) return false;
        if (verdict.kind == cel::Verdict::kUnknown)
          throw SearchEnd{AllocationResult::kNotModelled, "a device selector " + verdict.text};
        const std::string owner = list == &want.ask->selectors ? "claim " + display_name(*claims_[want.claim].key)
                                                               : fmt::format("class {}", want.ask->device_class.text());
        throw SearchEnd{AllocationResult::kError,
                        fmt::format("{}: selector #{}: CEL runtime error: {}", owner, index, verdict.text)};
      }
    }
    if (catalog_[row].unmodelled_field.empty()) return true;
    throw SearchEnd{AllocationResult::kNotModelled,
                    fmt::format("device {} could serve the pod, and has {}", catalog_[row].id().to_string(),
                                catalog_[row].unmodelled_field.text())};
  }

  /// With admin access, only the claim's own devices are out of reach.
  bool is_in_use(const Want& want, DeviceRow row) const {
    const auto blocks = [&](const Taken& each) {
      return catalog_[each.row].identity == catalog_[row].identity &&
             (!want.ask->is_admin || each.want->claim == want.claim);
    };
    // A device with a feature that berth lacks may serve several claims.
    const bool is_held = !want.ask->is_admin && ledger_.holders(row) > 0 && catalog_[row].unmodelled_field.empty();
    return is_held || std::ranges::any_of(taken_, blocks);
  }

  const DeviceAttribute* attribute_of(DeviceRow row, Symbol name) const {
    return catalog_[row].device->description.attributes.find(name);
  }

  bool meets_constraints(const Want& want, DeviceRow row) const {
    return std::ranges::all_of(claims_[want.claim].spec->constraints, [&](const ClaimSpec::Constraint& constraint) {
      const auto binds = [&](const Want& each) {
        return each.claim == want.claim && each.request->is_listed(*each.ask, constraint.requests);
      };
      if (!binds(want)) return true;
      const DeviceAttribute* own = attribute_of(row, constraint.attribute);
      const auto first = std::ranges::find_if(taken_, [&](const Taken& each) { return binds(*each.want); });
      return own != nullptr && (first == taken_.end() || *own == *attribute_of(first->row, constraint.attribute));
    });
  }

  /// Whether no request can tell two free devices apart, so that the second would fail where the first has.
  bool are_alike(DeviceRow a, DeviceRow b) const {
    const auto is_taken = [&](const Taken& each) { return each.row == a || each.row == b; };
    const auto agrees = [&](Symbol selector) {
      return catalog_.verdict(selector, a).kind == catalog_.verdict(selector, b).kind;
    };
    const auto has_same = [&](const ClaimSpec::Constraint& each) {
      const DeviceAttribute* first = attribute_of(a, each.attribute);
      const DeviceAttribute* second = attribute_of(b, each.attribute);
      return first == second || (first != nullptr && second != nullptr && *first == *second);
    };
    const auto treats_alike = [&](const Want& want) {
      return std::ranges::all_of(want.device_class->selectors, agrees) &&
             std::ranges::all_of(want.ask->selectors, agrees) &&
             std::ranges::all_of(claims_[want.claim].spec->constraints, has_same);
    };
    return (ledger_.holders(a) > 0) == (ledger_.holders(b) > 0) && std::ranges::none_of(taken_, is_taken) &&
           std::ranges::all_of(requests_, [&](const auto& wants) { return std::ranges::all_of(wants, treats_alike); });
  }

  Step solve_request(std::size_t request) {
    if (request == requests_.size()) return kSolved;
    Step result = kTooLarge;
    for (const Want& want : requests_[request]) {
      const Step step = solve_want(request, want, 0, 0);
      if (step == kSolved) return step;
      if (step == kFailed) result = step;
    }
    return result;
  }

  /// `have` devices have been found for it, all before the candidate `from`.
  Step solve_want(std::size_t request, const Want& want, std::int64_t have, std::size_t from) {
    if (want.wants_all() && want.all.empty()) return kFailed;
    if (have >= want.count()) {
      const Step step = solve_request(request + 1);
      return step == kTooLarge && requests_[request + 1].front().claim != want.claim ? kFailed : step;
    }
    const auto in_claim = std::ranges::count(taken_, want.claim, [](const Taken& each) { return each.want->claim; });
    if (in_claim + want.count() - have > kMostDevicesInClaim) return kTooLarge;
    if (++steps_ > kMostSteps)
      throw SearchEnd{AllocationResult::kNotModelled, "its claims allow too many combinations of devices to try"};
    return want.wants_all() ? take_next_match(request, want, have) : take_any_match(request, want, have, from);
  }

  Step take_next_match(std::size_t request, const Want& want, std::int64_t have) {
    const DeviceRow row = want.all[have];
    if (is_in_use(want, row)) return kFailed;
    if (!meets_constraints(want, row))
      fail(want, "cannot add device {} because a claim constraint would not be satisfied",
           catalog_[row].id().to_string());
    taken_.push_back({&want, row});
    const Want& next = rules_.has(Since::kAlternativesKeepTheirDevices) ? want : requests_[request].front();
    const Step step = solve_want(request, next, have + 1, 0);
    if (step != kSolved) taken_.pop_back();
    return step;
  }

  Step take_any_match(std::size_t request, const Want& want, std::int64_t have, std::size_t from) {
    std::vector<DeviceRow> failed;
    for (std::size_t index = from; index < candidates_.size(); ++index) {
      const DeviceRow row = candidates_[index].row;
      if (is_in_use(want, row) || !selects(want, row)) continue;
      if (const DevicePool& pool = *candidates_[index].pool; !pool.duplicate.empty()) {
        throw SearchEnd{AllocationResult::kError, fmt::format("pool {} is invalid: duplicate device name {}",
                                                              pool.first_slice->pool.text(), pool.duplicate.text())};
      }
      if (!meets_constraints(want, row) ||
          std::ranges::any_of(failed, [&](DeviceRow other) { return are_alike(other, row); }))
        continue;
      taken_.push_back({&want, row});
      const Step step = solve_want(request, want, have + 1, index + 1);
      if (step == kSolved) return step;
      taken_.pop_back();
      if (step == kTooLarge) return step;
      failed.push_back(row);
    }
    return kFailed;
  }

  std::vector<Allocation> allocations() const {
    static const Symbol kNameField("metadata.name");
    std::vector<Allocation> all(claims_.size());
    std::vector<Symbol> local_to(claims_.size());
    for (const auto [want, row] : taken_) {
      const ResourceSlice& slice = *catalog_[row].slice;
      all[want->claim].results.push_back({want->ask->full_name, catalog_[row].id(), want->ask->is_admin});
      require_reach_of(slice, all[want->claim].node_selector);
      if (!slice.node.empty()) local_to[want->claim] = slice.node;
    }
    for (std::size_t claim = 0; claim < all.size(); ++claim) {
      if (!local_to[claim].empty())
        all[claim].node_selector = {{.on_name = {{kNameField, Operator::kIn, {local_to[claim]}}}}};
    }
    return all;
  }

  std::span<const ClaimToAllocate> claims_;
  std::span<const DevicePool> pools_;
  const ClaimLedger& ledger_;
  DeviceCatalog& catalog_;
  Rules rules_;
  std::vector<Candidate> candidates_;
  std::vector<std::vector<Want>> requests_;  ///< Of all the claims, each with its alternatives.
  std::vector<Taken> taken_;
  std::int64_t steps_ = 0;
};

}  // namespace

AllocationResult allocate(std::span<const ClaimToAllocate> claims, std::span<const DevicePool> pools,
                          const ClaimLedger& ledger, Rules rules) {
  try {
    return Search(claims, pools, ledger, rules).run();
  } catch (SearchEnd& end) {
    return {end.kind, {}, std::move(end.problem)};
  }
}

std::string display_name(const ClaimKey& key) {
  std::string name = key.second;
  std::ranges::replace(name, '/', '-');
  return fmt::format("{}/{}", key.first.text(), name);
}

}  // namespace berth
