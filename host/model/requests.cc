#include "host/model/requests.h"

namespace berth {
namespace {

void add_to(ResourceList& total, const ResourceList& part) {
  if (total.empty()) {
    total = part;
    return;
  }
  for (const auto& [name, quantity] : part) total[name] = total.get(name) + quantity;
}

void raise_to(ResourceList& total, const ResourceList& part) {
  for (const auto& [name, quantity] : part) total[name] = std::max(total.get(name), quantity);
}

/// Sidecars run beside everything that starts after them; other init containers run one at a time.
template <class ListOf>
ResourceList peak_of(const PodSpec& spec, const ListOf& list_of) {
  ResourceList running;
  for (const Container& container : spec.containers) add_to(running, list_of(container));
  ResourceList sidecars;
  ResourceList peak;
  for (const Container& container : spec.init_containers) {
    ResourceList alongside = list_of(container);
    if (container.is_sidecar) add_to(running, alongside);
    add_to(alongside, sidecars);
    raise_to(peak, alongside);
    if (container.is_sidecar) sidecars = std::move(alongside);
  }
  raise_to(running, peak);
  return running;
}

/// What a container with no request for cpu or memory is taken to use when nodes are scored.
ResourceList nonzero_defaults(const PodSpec& spec, RequestUse use) {
  if (use != RequestUse::kScore && use != RequestUse::kHeldNonZero) return {};
  ResourceList defaults{{names::kCpu, Quantity::from_thousandths(100)},
                        {names::kMemory, Quantity::from_units(200 << 20)}};
  if (use == RequestUse::kHeldNonZero && !spec.pod_requests.empty()) {
    for (const auto& [name, quantity] : total_requests(spec, RequestUse::kHeld)) defaults.erase(name);
  }
  return defaults;
}

}  // namespace

ResourceList aggregate(const PodSpec& spec, ResourceList Container::*list) {
  return peak_of(spec, [list](const Container& container) -> const ResourceList& { return container.*list; });
}

bool has_plain_requests(const PodSpec& spec) {
  const auto is_plain = [](const Container& container) {
    return (!container.held || *container.held == container.requests) && container.requests.contains(names::kCpu) &&
           container.requests.contains(names::kMemory);
  };
  return spec.pod_requests.empty() && std::ranges::all_of(spec.containers, is_plain) &&
         std::ranges::all_of(spec.init_containers, is_plain);
}

ResourceList total_requests(const PodSpec& spec, RequestUse use) {
  ResourceList total;
  if (use == RequestUse::kFilter) {
    total = aggregate(spec, &Container::requests);
  } else {
    const ResourceList defaults = nonzero_defaults(spec, use);
    total = peak_of(spec, [&](const Container& container) {
      const bool resized = container.held && use != RequestUse::kScore;
      ResourceList requests = resized && spec.resize_infeasible ? ResourceList{} : container.requests;
      if (resized) raise_to(requests, *container.held);
      requests.fill_from(defaults);
      return requests;
    });
  }
  if (use != RequestUse::kScore) {
    for (const auto& [name, quantity] : spec.pod_requests) {
      if (name == names::kCpu || name == names::kMemory || is_huge_pages(name)) total[name] = quantity;
    }
  }
  add_to(total, spec.overhead);
  return total;
}

void lower_request(PodSpec& spec, Symbol resource, std::int64_t to) {
  const auto total = [&] { return total_requests(spec, RequestUse::kFilter).get(resource).amount(resource); };
  const auto lower = [&](ResourceList& requests, std::int64_t amount) {
    if (requests.get(resource).amount(resource) > amount)
      requests[resource] = Quantity::from_amount(resource, std::max<std::int64_t>(amount, 0));
  };
  const std::int64_t room = to - spec.overhead.get(resource).amount(resource);
  lower(spec.pod_requests, room);
  for (Container& each : spec.init_containers) lower(each.requests, room);
  for (Container& each : spec.containers)
    lower(each.requests, each.requests.get(resource).amount(resource) - (total() - to));
}

}  // namespace berth
