#include "host/simulate/job_pods.h"

#include "host/model/requests.h"

namespace berth::simulate {
namespace {

constexpr std::array kParts{&Size::millicores, &Size::memory_bytes, &Size::gpus};

std::int64_t divide_up(std::int64_t amount, std::int64_t by) { return amount / by + (amount % by != 0 ? 1 : 0); }

bool holds(const Size& large, const Size& small) {
  return std::ranges::all_of(kParts, [&](auto part) { return large.*part >= small.*part; });
}

/// Past kMostPodsOfAJob if no number will do.
std::int64_t fewest_on(const Size& node, const Size& job) {
  std::int64_t pods = 1;
  for (const auto part : kParts) {
    if (job.*part > 0) pods = std::max(pods, node.*part > 0 ? divide_up(job.*part, node.*part) : INT32_MAX);
  }
  // A GPU cannot be split.
  for (std::int64_t gpus = std::min(job.gpus / pods, std::int64_t{kMostPodsOfAJob}); gpus > 0; --gpus) {
    if (job.gpus % gpus == 0) return job.gpus / gpus;
  }
  return job.gpus > 0 ? INT32_MAX : pods;
}

}  // namespace

Size size_of(const ResourceList& resources) {
  const auto amount = [&](Symbol name) { return resources.get(name).amount(name); };
  return {amount(names::kCpu), amount(names::kMemory), amount(kGpu)};
}

Size& operator+=(Size& total, const Size& more) {
  for (const auto part : kParts) total.*part = std::min(total.*part + more.*part, kMaxAmount);
  return total;
}

JobPods::JobPods(const Cluster& cluster, Symbol scheduler_name) : scheduler_name_(scheduler_name) {
  absl::flat_hash_map<Symbol, Size> daemons;
  for (const Pod& pod : cluster.pods) {
    if (pod.holds_node() && pod.belongs_to_node())
      daemons[pod.node] += size_of(total_requests(pod.spec(), RequestUse::kHeld));
  }
  for (const NodePtr& node : cluster.nodes) {
    Size offered = size_of(node->allocatable);
    for (const auto part : kParts) offered.*part -= daemons[node->name].*part;
    if (node->unschedulable || std::ranges::any_of(largest_, [&](const Size& each) { return holds(each, offered); }))
      continue;
    std::erase_if(largest_, [&](const Size& each) { return holds(offered, each); });
    largest_.push_back(offered);
  }
}

std::int32_t JobPods::fewest_for(const Size& size) const {
  std::int64_t fewest = INT32_MAX;
  for (const Size& node : largest_) fewest = std::min(fewest, fewest_on(node, size));
  return fewest <= kMostPodsOfAJob ? static_cast<std::int32_t>(fewest) : 1;
}

std::int32_t JobPods::count_for(const TraceJob& job) {
  if (job.pods > 0) return job.pods;
  const auto [known, is_new] = counts_.try_emplace(job.size);
  return is_new ? known->second = fewest_for(job.size) : known->second;
}

std::shared_ptr<const Pod> JobPods::pod_for(const Size& whole, std::int32_t pods, Symbol name_space) {
  const Size size{divide_up(whole.millicores, pods), divide_up(whole.memory_bytes, pods), whole.gpus / pods};
  std::shared_ptr<const Pod>& pod = pods_[{size, name_space}];
  if (pod) return pod;
  PodSpec spec{.containers = {{}}, .scheduler_name = scheduler_name_};
  for (const auto& [name, amount] :
       {std::pair(names::kCpu, size.millicores), {names::kMemory, size.memory_bytes}, {kGpu, size.gpus}}) {
    if (amount > 0) spec.containers.front().requests[name] = Quantity::from_amount(name, amount);
  }
  // Nodes with GPUs are often tainted so, and the pods that want one tolerate it.
  if (size.gpus > 0) spec.tolerations.push_back({.key = kGpu, .any_value = true});
  PodTemplate from{
      .name_space = name_space, .spec = std::make_shared<const PodSpec>(std::move(spec)), .may_preempt = false};
  return pod = std::make_shared<const Pod>(Pod{"job", std::make_shared<const PodTemplate>(std::move(from))});
}

void JobPods::forget_unused() {
  counts_.clear();
  absl::erase_if(pods_, [](const auto& each) { return each.second.use_count() == 1; });
}

}  // namespace berth::simulate
