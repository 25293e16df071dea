#include "host/live/decider.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/text.h"
#include "host/reference/evaluator.h"
#include "host/rules/messages.h"
#include "host/solver/filters/routes.h"

namespace berth::live {
namespace {

void log_scores(const std::string& pod, const ScoreTable& table) {
  constexpr std::ptrdiff_t kShown = 5;
  std::vector<std::pair<std::int64_t, std::size_t>> ranking;
  for (std::size_t index = 0; index < table.nodes.size(); ++index) {
    auto& [less_total, place] = ranking.emplace_back(0, index);
    for (const auto& [plugin, scores] : table.plugins) less_total -= scores[place];
  }
  std::ranges::sort(ranking);
  for (const auto& [less_total, index] : std::span(ranking).first(std::min(kShown, std::ssize(ranking)))) {
    std::string parts;
    for (const auto& [plugin, scores] : table.plugins) parts += fmt::format(" {}={}", plugin, scores[index]);
    spdlog::trace("{}: node {} scores {}:{}", pod, printable(table.nodes[index].text()), -less_total, parts);
  }
}

}  // namespace

Choice Choice::of(CachedPod& pod, const Decision& decision, Cache& cache) {
  Choice choice{&pod, decision.node, decision.failure};
  for (const Pod* victim : decision.victims) choice.victims.push_back(cache.find_pod(ObjectKey::of(*victim)));
  if (decision.reserved) choice.reserved = *decision.reserved;
  return choice;
}

std::vector<Choice> Decider::decide(std::span<CachedPod* const> pods, Cache& cache, SolverOptions options) {
  std::vector<const Pod*> queue;
  absl::flat_hash_map<const Pod*, Choice> by_pod;
  for (CachedPod* each : pods) by_pod.emplace(queue.emplace_back(&each->pod), Choice{each});
  std::vector<const Pod*> bystanders;
  for (const CachedPod* each : cache.nominees()) {
    if (each->holds.empty() && !by_pod.contains(&each->pod)) bystanders.push_back(&each->pod);
  }
  const auto has_host_filters = [](const Pod* pod) { return host_filter_traits(*pod->pod_template).has_value(); };
  ClusterState& state = cache.state(std::ranges::any_of(queue, has_host_filters));

  std::vector<Choice> choices;
  {
    const Trial trial(state.undo_log());
    options.on_preemption = [&](const Pod& pod, FailurePtr why) { by_pod.at(&pod).failure = std::move(why); };
    Solver solver(config_, backend_, host_, std::move(options));
    const auto solve = [&] { return solver.place(queue, state, bystanders); };
    constexpr std::size_t kLeastPairsToShare = 20'000'000;
    const bool is_small = queue.size() * state.nodes().node_count() < kLeastPairsToShare;
    for (const Decision& decision : is_small ? on_one_thread(solve) : solve()) {
      const Choice& noted = by_pod.at(decision.pod);
      Choice& choice = choices.emplace_back(Choice::of(*noted.pod, decision, cache));
      if (!decision.victims.empty()) choice.failure = noted.failure;
    }
  }
  if (spdlog::should_log(spdlog::level::trace)) log_details(choices, cache);
  return choices;
}

/// The solver never computes most scores, so they come from the plain evaluator.
void Decider::log_details(std::span<const Choice> choices, const Cache& cache) const {
  const Cluster cluster = cache.copy();
  absl::flat_hash_map<ObjectKey, const Pod*> copies;
  for (const Pod& pod : cluster.pods) {
    if (pod.is_pending()) copies.emplace(ObjectKey::of(pod), &pod);
  }
  std::vector<const Pod*> queue(choices.size());
  std::ranges::transform(choices, queue.begin(),
                         [&](const Choice& each) { return copies.at(ObjectKey::of(each.pod->pod)); });
  reference::Evaluator evaluator(cluster, config_, queue);
  for (const Pod* pod : queue) {
    const auto [decision, scores, rejections] = evaluator.next();
    const std::string name = printable(pod->full_name());
    if (decision.failure) {
      spdlog::trace("{}: {}", name, printable(decision.failure->message));
      continue;
    }
    const FailurePtr filtered = describe(rejections, config_.rules());
    spdlog::trace("{}: takes {}, with {} victims. Filtered out: {}", name, printable(decision.node.text()),
                  decision.victims.size(), rejections.counts.empty() ? "none" : printable(filtered->cause()));
    if (scores) log_scores(name, *scores);
  }
}

}  // namespace berth::live
