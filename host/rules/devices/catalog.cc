#include "host/rules/devices/catalog.h"

#include <numeric>

#include "host/rules/pod_volumes.h"

namespace berth {
namespace {

template <class T>
void keep_named(const SymbolMap<T>& all, const DeviceCatalog::Names& names, std::vector<std::pair<Symbol, T>>& kept) {
  kept.clear();
  std::ranges::copy_if(all, std::back_inserter(kept), [&](const auto& each) {
    return !names || std::ranges::count(*names, bare_name(each.first)) > 0;
  });
}

Symbol first_duplicate(const DevicePool& pool, const DeviceCatalog& catalog) {
  // Most pools have only rows that are the first of their name.
  if (std::ranges::all_of(pool.rows, [&](DeviceRow row) { return catalog[row].identity == row; })) return {};
  absl::flat_hash_set<DeviceRow> seen;
  for (const DeviceRow row : pool.rows) {
    if (!seen.insert(catalog[row].identity).second) return catalog[row].device->name;
  }
  return {};
}

}  // namespace

DeviceCatalog::DeviceCatalog(std::shared_ptr<const Devices> devices) : devices_(std::move(devices)) {
  std::size_t rows = 0;
  for (const auto& [name, slice] : devices_->slices) rows += slice->devices.size();
  entries_.reserve(rows);
  identities_.reserve(rows);
  for (const auto& [name, slice] : devices_->slices) {
    slices_by_node_[slice->node].push_back({slice.get(), size()});
    for (const Device& device : slice->devices) {
      const DeviceRow identity =
          identities_.try_emplace({slice->driver, slice->pool, device.name}, size()).first->second;
      entries_.push_back({&device, slice.get(), identity, unmodelled_field_of(device, *slice)});
    }
  }
}

Symbol DeviceCatalog::unmodelled_field_of(const Device& device, const ResourceSlice& slice) const {
  static const Symbol kTaintRule("a DeviceTaintRule");
  const auto covers = [](Symbol wanted, Symbol actual) { return wanted.empty() || wanted == actual; };
  for (const auto& [name, rule] : devices_->taint_rules) {
    const DeviceId& id = rule.devices;
    if (covers(id.driver, slice.driver) && covers(id.pool, slice.pool) && covers(id.device, device.name))
      return kTaintRule;
  }
  return device.unmodelled_field;
}

std::vector<DevicePool> DeviceCatalog::pools_for(const Node& node) const {
  std::vector<Slice> slices;
  for (const Symbol name : {node.name, Symbol()}) {
    const std::vector<Slice>* some = find_in(slices_by_node_, name);
    if (some == nullptr) continue;
    std::ranges::copy_if(*some, std::back_inserter(slices), [&](const Slice& each) {
      return !each.slice->node_selector || satisfies(node, *each.slice->node_selector);
    });
  }
  std::ranges::sort(slices, std::less{}, [](const Slice& each) {
    return std::tuple(each.slice->driver, each.slice->pool, -each.slice->generation, each.slice->name);
  });

  std::vector<DevicePool> pools;
  std::int64_t slices_seen = 0;
  for (const auto [slice, first_row] : slices) {
    const ResourceSlice* first = pools.empty() ? nullptr : pools.back().first_slice;
    if (first == nullptr || first->driver != slice->driver || first->pool != slice->pool) {
      pools.push_back({slice});
      slices_seen = 0;
    }
    DevicePool& pool = pools.back();
    if (slice->generation != pool.first_slice->generation) continue;
    pool.is_complete = ++slices_seen == pool.first_slice->slices_in_pool;
    pool.rows.resize(pool.rows.size() + slice->devices.size());
    std::iota(pool.rows.end() - std::ssize(slice->devices), pool.rows.end(), first_row);
  }
  for (DevicePool& pool : pools) pool.duplicate = first_duplicate(pool, *this);
  return pools;
}

const cel::Verdict& DeviceCatalog::verdict(Symbol expression, DeviceRow row) {
  Selector& found = selector(expression);
  if (found.groups == nullptr) found.groups = &groups_by(found.compiled.names_read());
  const auto [entry, is_new] = found.verdicts.try_emplace((*found.groups)[row]);
  if (is_new) entry->second = found.compiled.evaluate(entries_[row].device->description);
  return entry->second;
}

const std::vector<std::int32_t>& DeviceCatalog::groups_by(const Names& names) {
  const auto [entry, is_new] = groups_.try_emplace(names);
  if (!is_new) return entry->second;
  std::tuple<Symbol, std::vector<std::pair<Symbol, DeviceAttribute>>, std::vector<std::pair<Symbol, Quantity>>> seen;
  absl::flat_hash_map<decltype(seen), std::int32_t> numbers;
  entry->second.reserve(entries_.size());
  for (const Entry& each : entries_) {
    const DeviceDescription& device = each.device->description;
    std::get<0>(seen) = device.driver;
    keep_named(device.attributes, names, std::get<1>(seen));
    keep_named(device.capacity, names, std::get<2>(seen));
    entry->second.push_back(numbers.try_emplace(seen, numbers.size()).first->second);
  }
  return entry->second;
}

}  // namespace berth
