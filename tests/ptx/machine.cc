#include "tests/ptx/machine.h"

#include <cstdlib>

namespace berth::ptx {

Machine& machine() {
  static Machine current = [] {
    const char* fault = secure_getenv("BERTH_PTX_FAULT");
    const std::map<std::string, Machine> machines{{"", {}},
                                                  {"no-driver", {.driver_version = 0}},
                                                  {"old-driver", {.driver_version = 11040}},
                                                  {"no-device", {.has_device = false}},
                                                  {"old-device", {.compute_major = 7}},
                                                  {"no-memory", {.free_device_bytes = 0}},
                                                  {"launch", {.launches_fail = true}},
                                                  {"late", {.waits_until_failure = 0}}};
    return machines.at(fault != nullptr ? fault : "");
  }();
  return current;
}

}  // namespace berth::ptx
