#pragma once

#include "host/model/pod.h"

namespace berth {

/// A node's host ports as kube-scheduler keeps them: a set, with no count of users. So evicting one of
/// two pods that hold the very same port frees it. A kubelet never runs two such pods.
class PortSet {
 public:
  /// `pods` is 1 or -1.
  void add(std::span<const HostPort> ports, int pods) {
    for (const HostPort& port : ports) {
      std::erase(ports_, port);
      if (pods > 0) ports_.push_back(port);
    }
  }

  bool conflicts_with(std::span<const HostPort> wanted) const {
    return std::ranges::find_first_of(ports_, wanted, &HostPort::conflicts_with) != ports_.end();
  }

 private:
  std::vector<HostPort> ports_;
};

}  // namespace berth
