#include "host/simulate/queue_names.h"

#include <fmt/format.h>

namespace berth::simulate {

const QueueNames::Destination& QueueNames::operator[](Symbol name) {
  const auto [entry, is_new] = known_.try_emplace(name);
  return is_new ? entry->second = find(name) : entry->second;
}

QueueNames::Destination QueueNames::find(Symbol name) const {
  const Queues& objects = tree_.objects();
  const auto in = [&](Symbol name_space, Symbol local) {
    return Destination{name_space, workloads_.find_queue(name_space, local)};
  };
  if (name.empty() || !objects.are_enforced || objects.local_queues.contains({name_space_, name}))
    return in(name_space_, name);
  if (const std::size_t slash = name.text().find('/'); slash != std::string_view::npos)
    return in(Symbol(name.text().substr(0, slash)), Symbol(name.text().substr(slash + 1)));
  if (const queue::MemberId queue = tree_.find_queue(name); queue != queue::kNone) {
    if (const FailurePtr& refusal = tree_.member(queue).refusal) return {name_space_, refusal};
    return {name_space_, queue};
  }
  std::vector<Symbol> name_spaces;
  for (const auto& [key, each] : objects.local_queues) {
    if (each.name == name) name_spaces.push_back(each.name_space);
  }
  if (name_spaces.size() == 1) return in(name_spaces.front(), name);
  return {name_space_, make_failure(Outcome::kWaiting,
                                    name_spaces.empty()
                                        ? fmt::format("no LocalQueue or ClusterQueue is named {}", name.text())
                                        : fmt::format("several namespaces have a LocalQueue {0}; write NAMESPACE/{0}",
                                                      name.text()))};
}

}  // namespace berth::simulate
