#pragma once

#include <absl/container/node_hash_map.h>

#include <map>

#include "host/cel/device_selector.h"
#include "host/model/devices.h"

namespace berth {

/// One listing of a device in a slice.
using DeviceRow = std::int32_t;

/// The newest slices of one pool that reach some node.
struct DevicePool {
  const ResourceSlice* first_slice;
  std::vector<DeviceRow> rows;
  bool is_complete;
  Symbol duplicate;  ///< A name that two of its devices have, which makes it invalid.
};

/// The slices' devices, numbered, and what selectors say of them. It is for one thread at a time.
class DeviceCatalog {
 public:
  struct Entry {
    const Device* device;
    const ResourceSlice* slice;
    DeviceRow identity;  ///< The first row with its driver, pool and name.
    Symbol unmodelled_field;

    DeviceId id() const { return {slice->driver, slice->pool, device->name}; }
  };

  /// The bare names of some attributes and capacities, in order. Nothing stands for all of them.
  using Names = std::optional<std::vector<std::string>>;

  explicit DeviceCatalog(std::shared_ptr<const Devices> devices);

  const Devices& devices() const { return *devices_; }
  std::int32_t size() const { return static_cast<std::int32_t>(entries_.size()); }
  const Entry& operator[](DeviceRow row) const { return entries_[row]; }
  /// Null if no slice lists the device.
  const DeviceRow* identity_of(const DeviceId& id) const { return find_in(identities_, id); }

  /// By driver and name. Those that reach the node but have no devices are among them.
  std::vector<DevicePool> pools_for(const Node& node) const;

  const cel::DeviceSelector& compiled(Symbol expression) { return selector(expression).compiled; }
  const cel::Verdict& verdict(Symbol expression, DeviceRow row);
  /// For each row, a number that it shares with the devices that differ from it in none of these.
  const std::vector<std::int32_t>& groups_by(const Names& names);

 private:
  struct Slice {
    const ResourceSlice* slice;
    DeviceRow first_row;
  };

  /// Devices mostly differ in a serial number that no selector reads, so one verdict serves a whole group.
  struct Selector {
    explicit Selector(Symbol expression) : compiled(expression.text()) {}
    cel::DeviceSelector compiled;
    const std::vector<std::int32_t>* groups = nullptr;
    absl::node_hash_map<std::int32_t, cel::Verdict> verdicts;
  };

  Selector& selector(Symbol expression) { return selectors_.try_emplace(expression, expression).first->second; }
  Symbol unmodelled_field_of(const Device& device, const ResourceSlice& slice) const;

  std::shared_ptr<const Devices> devices_;
  std::vector<Entry> entries_;
  absl::flat_hash_map<DeviceId, DeviceRow> identities_;
  absl::flat_hash_map<Symbol, std::vector<Slice>> slices_by_node_;  ///< Those on the network are under no name.
  absl::node_hash_map<Symbol, Selector> selectors_;
  std::map<Names, std::vector<std::int32_t>> groups_;
};

/// What follows the domain.
inline std::string_view bare_name(Symbol attribute) { return attribute.text().substr(attribute.text().find('/') + 1); }

}  // namespace berth
