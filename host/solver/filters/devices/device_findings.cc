#include "host/solver/filters/devices/device_findings.h"

#include <set>

#include "host/solver/node_masks.h"

namespace berth {
namespace {

/// Calls `visit(selectors)` for each ask's own, and for its class's.
template <class Visit>
void for_each_selector_list(std::span<const ClaimSpecPtr> specs, const Devices& devices, const Visit& visit) {
  for (const ClaimSpecPtr& spec : specs) {
    for (const DeviceRequest& request : spec->requests) {
      for (const DeviceAsk& ask : request.asks) visit(devices.classes.at(ask.device_class).selectors, ask.selectors);
    }
  }
}

DeviceCatalog::Names names_read_by(std::span<const ClaimSpecPtr> specs, DeviceCatalog& catalog) {
  std::set<std::string> names;
  bool reads_all = false;
  for_each_selector_list(specs, catalog.devices(), [&](const auto& of_class, const auto& own) {
    for (const std::vector<Symbol>* selectors : {&of_class, &own}) {
      for (const Symbol each : *selectors) {
        const DeviceCatalog::Names& read = catalog.compiled(each).names_read();
        reads_all |= !read;
        if (read) names.insert(read->begin(), read->end());
      }
    }
  });
  for (const ClaimSpecPtr& spec : specs) {
    for (const ClaimSpec::Constraint& each : spec->constraints) names.emplace(bare_name(each.attribute));
  }
  return reads_all ? std::nullopt : DeviceCatalog::Names({names.begin(), names.end()});
}

}  // namespace

bool DeviceFindings::Specs::operator==(const Specs& other) const {
  const auto are_equal = [](const ClaimSpecPtr& a, const ClaimSpecPtr& b) { return a == b || *a == *b; };
  return minor == other.minor && std::ranges::equal(all, other.all, are_equal);
}

const DeviceFindings::ForClaims& DeviceFindings::of(const PodClaims& claims, Rules rules) {
  constexpr std::size_t kMostCached = 512;
  follow_state();
  if (cached_.size() >= kMostCached) cached_.clear();
  Specs asked{{}, rules.minor};
  for (const PodClaims::Entry& each : claims.entries()) {
    if (!each.claim->allocation) asked.all.push_back(each.claim->spec);
  }
  const auto [entry, is_new] = cached_.try_emplace(std::move(asked));
  const Specs& specs = entry->first;
  Cached& cached = entry->second;
  if (is_new) {
    cached.layouts = &layouts_for(specs);
    cached.by_node.resize(pools_.size());
    for (const ClaimSpecPtr& each : specs.all) {
      if (!each->extended_resource.empty()) cached.extended_resources.push_back(each->extended_resource);
    }
  }

  const auto changed = cached.cursor.advance(changes_);
  const auto concerns_many = [&](DeviceRow row) { return only_node_[row] == kSeveral && could_select(specs, row); };
  if (!changed || std::ranges::any_of(*changed, concerns_many)) {
    cached.known.clear();
    for (NodeId node = 0; node < next_id(pools_); ++node) update(node, claims, cached);
    return cached;
  }
  NodeId last = kNoNode;
  for (const DeviceRow row : *changed) {
    if (only_node_[row] >= 0 && std::exchange(last, only_node_[row]) != only_node_[row]) update(last, claims, cached);
  }
  return cached;
}

void DeviceFindings::follow_state() {
  const bool nodes_are_known = node_cursor_.advance(state_.journal()).has_value();
  const auto changed = device_cursor_.advance(state_.device_journal());
  if (!nodes_are_known || !changed) return start_over();
  changes_.keep_at_least(only_node_.size());
  NodeId last = kNoNode;
  for (const DeviceRow row : *changed) {
    changes_.append(row);
    if (only_node_[row] >= 0 && std::exchange(last, only_node_[row]) != only_node_[row]) note_usage(last);
  }
}

void DeviceFindings::start_over() {
  const DeviceCatalog& catalog = state_.claims().catalog();
  cached_.clear();
  layouts_.clear();
  usages_.clear();
  changes_.invalidate();
  pools_.assign(state_.nodes().slot_count(), {});
  only_node_.assign(catalog.size(), kNoNode);
  for (NodeId node = 0; node < next_id(pools_); ++node) {
    if (const NodePtr& known = state_.nodes().last_node(node)) pools_[node] = catalog.pools_for(*known);
    for (const DevicePool& pool : pools_[node]) {
      for (const DeviceRow row : pool.rows) {
        NodeId& only = only_node_[catalog[row].identity];
        only = only == kNoNode || only == node ? node : kSeveral;
      }
    }
  }
  usage_.resize(pools_.size());
  for (NodeId node = 0; node < next_id(pools_); ++node) note_usage(node);
}

void DeviceFindings::note_usage(NodeId node) {
  const ClaimLedger& ledger = state_.claims();
  std::string held;
  for (const DevicePool& pool : pools_[node]) {
    for (const DeviceRow row : pool.rows) {
      if (only_node_[ledger.catalog()[row].identity] == node) held += ledger.holders(row) > 0 ? '1' : '0';
    }
  }
  usage_[node] = usages_.try_emplace(std::move(held), usages_.size()).first->second;
}

const std::vector<std::int32_t>& DeviceFindings::layouts_for(const Specs& specs) {
  DeviceCatalog& catalog = state_.claims().catalog();
  const auto [entry, is_new] = layouts_.try_emplace(names_read_by(specs.all, catalog));
  if (!is_new) return entry->second;
  const std::vector<std::int32_t>& groups = catalog.groups_by(entry->first);
  absl::flat_hash_map<std::vector<std::int32_t>, std::int32_t> numbers;
  std::vector<std::int32_t> layout;
  for (const std::vector<DevicePool>& pools : pools_) {
    layout.clear();
    for (const DevicePool& pool : pools) {
      layout.insert(layout.end(), {next_id(pool.rows), pool.is_complete ? 1 : 0, pool.duplicate.empty() ? 1 : 0});
      for (const DeviceRow row : pool.rows) {
        // One that stands for itself alone has a negative number.
        const bool is_special = only_node_[catalog[row].identity] == kSeveral ||
                                !catalog[row].unmodelled_field.empty() || !pool.duplicate.empty();
        layout.push_back(is_special ? ~row : groups[row]);
      }
    }
    entry->second.push_back(numbers.try_emplace(layout, numbers.size()).first->second);
  }
  return entry->second;
}

bool DeviceFindings::could_select(const Specs& specs, DeviceRow row) const {
  DeviceCatalog& catalog = state_.claims().catalog();
  // Another slice may describe the same device otherwise, but not as another driver's.
  const auto rules_out = [&](Symbol selector) {
    const DeviceCatalog::Names& read = catalog.compiled(selector).names_read();
    return read && read->empty() && catalog.verdict(selector, row).kind == cel::Verdict::kDoesNotMatch;
  };
  bool could = false;
  for_each_selector_list(specs.all, catalog.devices(), [&](const auto& of_class, const auto& /*own*/) {
    could |= of_class.empty() || !rules_out(of_class.front());
  });
  return could;
}

void DeviceFindings::update(NodeId node, const PodClaims& claims, Cached& cached) const {
  const NodePtr& known = state_.nodes().last_node(node);
  if (!known) return;
  std::size_t served = 0;
  for (const Symbol each : cached.extended_resources) served = 2 * served + (is_served_by_class(each, *known) ? 1 : 0);
  const auto [entry, is_new] = cached.known.try_emplace({(*cached.layouts)[node], usage_[node], served});
  if (is_new) entry->second = claims.search(*known, pools_[node]);

  const AllocationResult::Kind before = std::exchange(cached.by_node[node], entry->second).kind;
  const AllocationResult::Kind after = entry->second.kind;
  if (before == after) return;
  if (before != AllocationResult::kAllocated) set_bit(cached.masks[before], node, false);
  if (after == AllocationResult::kAllocated) return;
  cached.masks[after].resize(state_.nodes().padded_slots() / kWordBits);
  set_bit(cached.masks[after], node, true);
}

}  // namespace berth
