#include "host/model/devices.h"

#include <fmt/format.h>

namespace berth {

std::string DeviceId::to_string() const { return fmt::format("{}/{}/{}", driver.text(), pool.text(), device.text()); }

/// Of several, the newest wins, and then the first by name.
const DeviceClass* Devices::class_for(Symbol resource) const {
  constexpr std::string_view kImplicit = "deviceclass.resource.kubernetes.io/";
  const bool is_implicit = resource.text().starts_with(kImplicit);
  const DeviceClass* best = nullptr;
  for (const auto& [name, each] : classes) {
    if (is_implicit ? name.text() != resource.text().substr(kImplicit.size()) : each.extended_resource != resource)
      continue;
    if (best == nullptr || std::tie(best->created, name) < std::tie(each.created, best->name)) best = &each;
  }
  return best;
}

}  // namespace berth
