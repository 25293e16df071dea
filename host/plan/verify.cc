#include "host/plan/verify.h"

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "host/base/stable_hash.h"
#include "host/reference/evaluator.h"

namespace berth::plan {
namespace {

bool are_same(const Decision& a, const Decision& b) {
  const auto message_of = [](const Decision& each) { return each.failure ? each.failure->message : ""; };
  return a.pod == b.pod && a.node == b.node && a.victims == b.victims && message_of(a) == message_of(b) &&
         a.devices() == b.devices();
}

}  // namespace

void verify_sample(std::span<const Decision> decisions, std::size_t count, const Cluster& cluster,
                   const SchedulerConfig& config) {
  std::vector<std::size_t> all(decisions.size());
  std::iota(all.begin(), all.end(), 0);
  std::uint64_t seed = 0;
  for (const Decision& each : decisions) seed += stable_hash(each.pod->name);
  std::vector<std::size_t> sample;
  std::ranges::sample(all, std::back_inserter(sample), static_cast<std::ptrdiff_t>(count), std::mt19937_64(seed));

  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    reference::Evaluator evaluator(cluster, config);
    std::size_t position = 0;
    for (std::size_t index = next++; index < sample.size(); index = next++) {
      if (sample[index] >= position)
        position += evaluator.accept(decisions.subspan(position, sample[index] - position));
      for (; position <= sample[index]; ++position) {
        if (!are_same(evaluator.next().decision, decisions[position]))
          throw std::logic_error(
              fmt::format("the solver and the plain evaluator disagree on pod {}; please report this",
                          decisions[position].pod->full_name()));
      }
    }
  };
  // Each thread has a snapshot of its own.
  constexpr std::size_t kMostThreads = 8;
  run_on_threads(config.extender_calls || config.has_custom_plugins() ? 1 : std::min(sample.size(), kMostThreads),
                 work);
}

}  // namespace berth::plan
