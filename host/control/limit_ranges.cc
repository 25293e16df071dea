#include "host/control/limit_ranges.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/model/requests.h"

namespace berth {
namespace {

void fill_defaults(const LimitRange& range, Container& container) {
  // Within one range the last item wins.
  for (auto item = range.items.rbegin(); item != range.items.rend(); ++item) {
    container.limits.fill_from(item->default_limits);
    container.requests.fill_from(item->default_requests);
  }
}

/// What is wrong with the requests and limits of a container or a pod, if anything.
std::optional<std::string> violation(const LimitRange::Item& item, const ResourceList& requests,
                                     const ResourceList& limits) {
  for (const auto& [name, least] : item.min) {
    if (!requests.contains(name) || requests.get(name) < least || (limits.contains(name) && limits.get(name) < least)) {
      return fmt::format("needs a {} request and limit of at least {}", name.text(), least.to_string());
    }
  }
  for (const auto& [name, most] : item.max) {
    if (!limits.contains(name) || limits.get(name) > most || requests.get(name) > most) {
      return fmt::format("needs a {} request and limit of at most {}", name.text(), most.to_string());
    }
  }
  for (const auto& [name, ratio] : item.max_ratio) {
    const auto request = static_cast<double>(requests.get(name).thousandths());
    const auto limit = static_cast<double>(limits.get(name).thousandths());
    if (request == 0 || limit == 0 || limit / request * 1000 > static_cast<double>(ratio.thousandths())) {
      return fmt::format("needs a {} limit of at most {} times the request", name.text(), ratio.to_string());
    }
  }
  for (const auto& [name, limit] : limits) {
    if (!item.for_whole_pod && requests.get(name) > limit) {
      return fmt::format("gives a default {} limit of {}, which is below the request", name.text(), limit.to_string());
    }
  }
  return std::nullopt;
}

void check(const LimitRange& range, const LimitRange::Item& item, const PodSpec& spec) {
  const auto refuse = [&](std::string_view field, const std::string& problem) {
    throw InputError(fmt::format("{}: LimitRange {} {}", field, range.name.text(), problem));
  };
  if (item.for_whole_pod) {
    ResourceList requests = spec.pod_requests;
    ResourceList limits = spec.pod_limits;
    requests.fill_from(aggregate(spec, &Container::requests));
    limits.fill_from(aggregate(spec, &Container::limits));
    if (const auto problem = violation(item, requests, limits)) refuse("containers", *problem + " for the whole pod");
    return;
  }
  for (const auto& [field, containers] :
       {std::pair{"containers", &spec.containers}, {"initContainers", &spec.init_containers}}) {
    for (std::size_t index = 0; index < containers->size(); ++index) {
      const Container& container = (*containers)[index];
      if (const auto problem = violation(item, container.requests, container.limits)) {
        refuse(fmt::format("{}[{}].resources", field, index), *problem);
      }
    }
  }
}

}  // namespace

void apply_limit_ranges(std::span<const LimitRange* const> ranges, PodSpec& spec) {
  for (const LimitRange* range : ranges) {
    for (Container& container : spec.containers) fill_defaults(*range, container);
    for (Container& container : spec.init_containers) fill_defaults(*range, container);
  }
  for (const LimitRange* range : ranges) {
    for (const LimitRange::Item& item : range->items) check(*range, item, spec);
  }
}

}  // namespace berth
