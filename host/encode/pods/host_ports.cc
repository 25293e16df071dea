#include "host/encode/pods/host_ports.h"

#include "host/base/find_in.h"

namespace berth {

void HostPorts::free_those_of(const Pod& pod, NodeId slot) {
  for (const HostPort& port : pod.spec().host_ports) overlook(port, slot, holders_of(port, slot));
}

void HostPorts::count_all_holders() {
  while (!overlooked_.empty()) {
    const auto [port, slot] = overlooked_.begin()->first;
    overlook(port, slot, 0);
  }
}

PortSet HostPorts::on(NodeId slot) const {
  PortSet ports;
  pods_.for_each_on(slot, [&](PodId /*id*/, const BoundPod& bound) {
    for (const HostPort& port : bound.pod->spec().host_ports) {
      const std::int32_t* overlooked = find_in(overlooked_, {port, slot});
      if (overlooked == nullptr || *overlooked < holders_of(port, slot)) ports.add({&port, 1}, 1);
    }
  });
  return ports;
}

std::int32_t HostPorts::holders_of(const HostPort& port, NodeId slot) const {
  std::int64_t holders = 0;
  pods_.for_each_on(slot, [&](PodId /*id*/, const BoundPod& bound) {
    holders += std::ranges::count(bound.pod->spec().host_ports, port);
  });
  return static_cast<std::int32_t>(holders);
}

void HostPorts::overlook(const HostPort& port, NodeId slot, std::int32_t holders) {
  const std::int32_t old = std::exchange(overlooked_[{port, slot}], holders);
  if (holders == 0) overlooked_.erase({port, slot});
  if (old == holders) return;
  counters_.record(port, {slot, old - holders});
  undo_.remember([this, port, slot, old] { overlook(port, slot, old); });
}

}  // namespace berth
