// The replay kernel, held to the ordinary solver, and `size`, held to an exhaustive search.
#include <gtest/gtest.h>

#include "host/plan/sizing.h"
#include "kernels/cuda/cuda_backend.h"
#include "tests/support/random_additions.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

const std::atomic<bool> kNever = false;

/// Takes out what the kernel always hands back. Without priorities, no pod that fails could preempt.
void keep_to_covered_rules(Cluster& cluster, bool keeps_priorities) {
  absl::flat_hash_map<TemplatePtr, TemplatePtr> changed;
  for (Pod& pod : cluster.pods) {
    TemplatePtr& own = changed[pod.pod_template];
    if (!own) {
      PodSpec spec = pod.spec();
      std::erase_if(spec.pod_affinity, [](const AffinityTerm& each) { return !each.required() || !each.repels; });
      own = changed_template(*pod.pod_template, [&](PodTemplate& copy) {
        copy.spec = std::make_shared<const PodSpec>(std::move(spec));
        if (!keeps_priorities) copy.priority = 0;
      });
    }
    pod.pod_template = own;
  }
}

/// Each copy of the node then comes with a pod.
void add_daemon(RandomCluster& random, Symbol node, Cluster& cluster) {
  const auto is_running = [](const Pod& each) { return each.holds_node() && !each.terminating; };
  const auto model = std::ranges::find_if(cluster.pods, is_running);
  if (model == cluster.pods.end() || random.chance(40)) return;
  model->node = node;
  model->pod_template = changed_template(*model->pod_template, [](PodTemplate& own) {
    own.owner = {OwnerKind::kDaemonSet, Symbol("agent")};
  });
}

struct Question {
  Question(std::uint64_t seed, int nodes, int pods, int orders)
      : random(seed, nodes), cluster(random.cluster(pods)), configs{random.config(), random.config()} {
    configs.back().set_rules(configs.front().rules());
    keep_to_covered_rules(cluster, random.chance(15));
    plan::VariantFlags flags{.configs = {"first", "second"}};
    const auto plugin = [&] {
      return random.one_of<std::string>({"NodeResourcesFit", "NodeResourcesBalancedAllocation", "TaintToleration",
                                         "NodeAffinity", "ImageLocality", "PodTopologySpread"});
    };
    const std::array plugins{plugin(), plugin()};
    flags.weights = {plugins[0] + "=0..7:7"};
    if (plugins[1] != plugins[0]) flags.weights.push_back(plugins[1] + "=3");
    const Symbol like = random.node_name();
    add_daemon(random, like, cluster);
    flags.what_if.add_nodes = {fmt::format("{}=0..{}:{}", like.text(), nodes / 4 + 1, nodes / 4 + 1)};
    if (random.chance(30)) flags.what_if.add_nodes.push_back(fmt::format("{}=1..2", random.node_name().text()));
    if (random.chance(20)) flags.what_if.cordon = {std::string(random.node_name().text())};
    flags.what_if.repack = random.chance(20);
    space.emplace(flags, random.chance(50) ? orders : 0);
  }

  plan::Replays replay(Backend& kernel, std::int32_t most_rows = 0) const {
    const plan::Engine own{configs.front(), *cpu, engine.host, {.most_rows = most_rows}};
    return plan::replay_all(*space, {cluster, configs, own, kernel}, kNever, {});
  }

  /// Returns how many of them the kernel finished.
  std::size_t expect_each_as_played(std::span<const plan::Replays> runs) const {
    std::size_t by_kernel = 0;
    for (std::size_t index = 0; index < space->size(); ++index) {
      Cluster changed = cluster;
      plan::Replay played =
          plan::summarise(plan::play_variant(space->at(index), configs[space->config_of(index)], changed, engine));
      played.is_handed_back = runs.front().all[index].is_handed_back;
      by_kernel += played.is_handed_back ? 0 : 1;
      for (const plan::Replays& each : runs)
        EXPECT_TRUE(each.all[index] == played) << fmt::format("{}", fmt::join(space->at(index).words(), " "));
    }
    return by_kernel;
  }

  RandomCluster random;
  Cluster cluster;
  std::vector<SchedulerConfig> configs;
  std::optional<plan::VariantSpace> space;
  std::unique_ptr<Backend> cpu = make_cpu_backend(supported_instruction_sets().back());
  plan::Engine engine{configs.front(), *cpu, host_kernels(supported_instruction_sets().back())};
};

class Replays : public testing::TestWithParam<int> {};

TEST_P(Replays, EachInstructionSetAgreesWithTheSolver) {
  const int nodes = GetParam();
  std::size_t by_kernel = 0;
  std::size_t variants = 0;
  for (int trial = 0; trial < (nodes < 200 ? 24 : 6); ++trial) {
    SCOPED_TRACE(fmt::format("seed {}", seed_for(nodes, trial)));
    Question question(seed_for(nodes, trial), nodes, 30 + 4 * nodes, 2);
    std::vector<plan::Replays> runs;
    for (const InstructionSet set : supported_instruction_sets())
      runs.push_back(question.replay(*make_cpu_backend(set), question.random.below(3)));
    by_kernel += question.expect_each_as_played(runs);
    variants += question.space->size();
  }
  EXPECT_GT(5 * by_kernel, variants);
}

TEST_P(Replays, KernelsAgreeWithTheSolver) {
  if (!can_run_kernels()) GTEST_SKIP() << "it needs nvcc, which `scripts/test ptx` installs";
  const int nodes = GetParam();
  std::size_t by_kernel = 0;
  for (int trial = 50; trial < 100 && by_kernel < (nodes < 200 ? 40 : 8); ++trial) {
    SCOPED_TRACE(fmt::format("seed {}", seed_for(nodes, trial)));
    Question question(seed_for(nodes, trial), nodes, 30 + nodes, 1);
    by_kernel += question.expect_each_as_played({{question.replay(*make_cuda_backend(), trial % 3)}});
  }
  EXPECT_GT(by_kernel, 0);
}

// Both sides of a chunk and of a mask's word, and more cells than lanes.
INSTANTIATE_TEST_SUITE_P(Nodes, Replays, testing::Values(1, 5, 32, 33, 65, 250), testing::PrintToStringParamName());

TEST(HandBack, KeepsTheAnswersRight) {
  std::map<std::string, std::int64_t> reasons;
  for (int trial = 0; trial < 40; ++trial) {
    SCOPED_TRACE(fmt::format("seed {}", seed_for(8, trial)));
    Question question(seed_for(8, trial), 8, 40, 1);
    question.cluster = question.random.cluster(40);
    if (trial % 2 == 0) add_some(question.random, question.cluster, question.configs.front());
    plan::Replays replays = question.replay(*question.cpu);
    question.expect_each_as_played({&replays, 1});
    reasons.merge(replays.handed_back);
  }
  for (const char* reason :
       {"a pod that does not fit may preempt", "a pod has volumes or devices, or needs another host filter",
        "the queue has a gang", "pod affinity or preferred anti-affinity applies to a pod"})
    EXPECT_TRUE(reasons.contains(reason)) << reason;
}

/// The price of the cheapest mix that fits, among all that cost at most `limit`.
std::optional<std::int64_t> search_exhaustively(std::span<const plan::Offer> offers, std::int64_t limit,
                                                const plan::VariantFlags& flags, const Question& question) {
  if (offers.empty()) {
    Cluster grown = question.cluster;
    return plan::play_variant(flags, question.configs.front(), grown, question.engine).all_fits()
               ? std::optional<std::int64_t>(0)
               : std::nullopt;
  }
  std::optional<std::int64_t> best;
  for (std::int64_t count = 0, price = 0; price <= limit; price = ++count * offers.front().price) {
    plan::VariantFlags more = flags;
    more.what_if.add_nodes.push_back(fmt::format("{}={}", offers.front().like, count));
    if (const auto rest = search_exhaustively(offers.subspan(1), limit - price, more, question))
      best = std::min(price + *rest, best.value_or(INT64_MAX));
  }
  return best;
}

/// Takes out the pending pods that two more of each kind of node do not help. False if some still fail.
bool keep_to_pods_that_nodes_help(Question& question) {
  const plan::VariantFlags more{.what_if = {.add_nodes = {"n0=2", "n1=2", "n2=2"}}};
  for (int round = 0; round < 3; ++round) {
    Cluster grown = question.cluster;
    const plan::PlayResult played = plan::play_variant(more, question.configs.front(), grown, question.engine);
    if (played.all_fits()) return true;
    for (const Decision& each : played.placements) {
      if (each.failure)
        std::erase_if(question.cluster.pods, [&](const Pod& pod) { return pod.name == each.pod->name; });
    }
  }
  return false;
}

TEST(Size, EqualsAnExhaustiveSearch) {
  constexpr int kNodes = 3;
  int compared = 0;
  for (int trial = 0; compared < 100; ++trial) {
    ASSERT_LT(trial, 1000) << "too few cases need nodes";
    const std::uint64_t seed = seed_for(kNodes, 0) * 100 + trial;
    Question question(seed, kNodes, 20, 1);
    if (trial % 4 == 0) add_gangs(question.random, question.cluster);
    if (!keep_to_pods_that_nodes_help(question)) continue;
    std::vector<plan::Offer> offers;
    for (const char* like : {"n0", "n1", "n2"})
      offers.push_back({like, (3 + question.random.below(8)) * plan::kPriceUnit});
    const plan::Sizing found = plan::find_cheapest_fleet(
        offers, {}, {question.cluster, question.configs, question.engine, *question.cpu}, kNever, {});
    ASSERT_TRUE(found.fits()) << "seed " << seed;
    EXPECT_EQ(search_exhaustively(offers, found.best().price, {}, question), found.best().price) << "seed " << seed;
    EXPECT_EQ(found.lower_bound, found.best().price) << "seed " << seed;
    compared += found.best().price > 0 ? 1 : 0;
  }
}

}  // namespace
}  // namespace berth::test
