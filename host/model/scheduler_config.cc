#include "host/model/scheduler_config.h"

namespace berth {

bool Extender::manages(const PodSpec& spec) const {
  const auto names_one = [this](const Container& container) {
    return std::ranges::any_of(managed_resources, [&](Symbol resource) {
      return container.requests.contains(resource) || container.limits.contains(resource);
    });
  };
  return managed_resources.empty() || std::ranges::any_of(spec.containers, names_one) ||
         std::ranges::any_of(spec.init_containers, names_one);
}

std::optional<std::size_t> SchedulerConfig::find_profile(Symbol scheduler_name) const {
  const auto found = std::ranges::find(profiles, scheduler_name, &Profile::scheduler_name);
  return found == profiles.end() ? std::nullopt : std::optional<std::size_t>(found - profiles.begin());
}

}  // namespace berth
