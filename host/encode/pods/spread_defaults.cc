#include "host/encode/pods/spread_defaults.h"

#include "host/encode/ids.h"

namespace berth {
namespace {

template <class Map>
typename Map::mapped_type replace(Map& map, const typename Map::key_type& key, const typename Map::mapped_type& value) {
  auto old = std::exchange(map[key], value);
  if (value.empty()) map.erase(key);
  return old;
}

}  // namespace

Labels SpreadDefaults::set_service(const Service& service) {
  Labels old = replace(services_, {service.name_space, service.name}, service.selector);
  if (old != service.selector) index_.reset();
  return old;
}

LabelSelector SpreadDefaults::set_controller(const Controller& controller) {
  return replace(controllers_, {controller.name_space, controller.id}, controller.selector);
}

void SpreadDefaults::index_services() {
  index_.emplace();
  indexed_.clear();
  for (const auto& [name, selector] : services_) {
    index_->add_selector(next_id(indexed_), {{name.first}, std::nullopt, LabelSelector::of(selector)});
    indexed_.push_back(selector);
  }
}

LabelSelector SpreadDefaults::selector_for(const PodTemplate& pod) {
  if (!index_) index_services();
  Labels selected_by;
  for (const std::int32_t service : index_->selectors_for(pod.name_space, pod.labels)) {
    if (has_all(pod.labels, indexed_[service])) selected_by.fill_from(indexed_[service]);
  }
  if (pod.owner.kind == OwnerKind::kNone) return LabelSelector::of(selected_by);

  const auto controller = controllers_.find({pod.name_space, pod.owner});
  LabelSelector selector = controller == controllers_.end() ? LabelSelector{} : controller->second;
  for (const auto& [key, value] : selected_by) selector.require_own_values({key}, Operator::kIn, pod.labels);
  return selector;
}

}  // namespace berth
