// A state that was changed bit by bit answers as one that is built from scratch.
#include <gmock/gmock.h>

#include <map>

#include "tests/support/random_cluster.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

/// A solver's state, and beside it the objects that it should stand for.
class Mirror {
 public:
  struct Objects {
    std::map<Symbol, NodePtr> nodes;
    std::map<PodId, Pod> pods;
    std::map<Symbol, Namespace> namespaces;
    std::map<Symbol, Service> services;  ///< By namespace.
  };

  Mirror(std::uint64_t seed, int nodes)
      : random_(seed, nodes), nodes_(nodes), start_(random_.cluster(0)), config_(random_.config()), state_(start_) {
    for (const NodePtr& node : start_.nodes) objects.nodes[node->name] = node;
    for (const Pod& pod : start_.pods) objects.pods[static_cast<PodId>(objects.pods.size())] = pod;
    for (const Namespace& each : start_.namespaces) objects.namespaces[each.name] = each;
    for (const Service& each : start_.services) objects.services[each.name_space] = each;
  }

  ClusterState& state() { return state_; }

  void change(int changes) {
    for (; changes > 0; --changes) change_one_thing(random_.below(100));
  }

  /// Places new pods, which stay, and compares the answers with those for the objects.
  void expect_answers_of_a_rebuild() {
    Cluster& rebuilt =
        rebuilds_.emplace_back(Cluster{.pods = random_.pending_pods(15), .controllers = start_.controllers});
    for (const auto& [name, node] : objects.nodes) rebuilt.nodes.push_back(node);
    for (const auto& [id, pod] : objects.pods) rebuilt.pods.push_back(pod);
    for (const auto& [name, each] : objects.namespaces) rebuilt.namespaces.push_back(each);
    for (const auto& [name, each] : objects.services) rebuilt.services.push_back(each);

    const std::vector<Decision> decisions = Engine{}.place(rebuilt.queue(), state_, config_);
    state_.verify();
    ASSERT_THAT(answers_of(decisions), testing::ElementsAreArray(Engine{}.place(rebuilt, config_)));
    ASSERT_THAT(answers_of(decisions), testing::ElementsAreArray(evaluate_plainly(rebuilt, config_)));
    for (const Decision& each : decisions) {
      for (const Pod* victim : each.victims) {
        std::erase_if(objects.pods, [&](const auto& entry) { return entry.second.name == victim->name; });
      }
      if (!each.failure) objects.pods[each.id] = {each.pod->name, each.pod->pod_template, each.node};
    }
  }

  Objects objects;

 private:
  void change_one_thing(int roll) {
    if (roll < 20) {
      const NodePtr node = random_.node(random_.below(nodes_ + 8));
      state_.set_node(objects.nodes[node->name] = node);
    } else if (roll < 30) {
      const Symbol name = random_.node_name();
      objects.nodes.erase(name);
      state_.remove_node(name);
    } else if (roll < 45) {
      const Pod& pod = added_.emplace_back(random_.running_pod());
      objects.pods[state_.add_pod(pod)] = pod;
    } else if (roll < 48) {
      const Namespace changed = random_.name_space();
      state_.set_namespace(objects.namespaces[changed.name] = changed);
    } else if (roll < 51) {
      const Service changed = random_.service();
      state_.set_service(objects.services[changed.name_space] = changed);
    } else if (!objects.pods.empty()) {
      const auto gone = std::next(objects.pods.begin(), random_.below(static_cast<int>(objects.pods.size())));
      state_.remove_pod(gone->first);
      objects.pods.erase(gone);
    }
  }

  RandomCluster random_;
  int nodes_;
  Cluster start_;
  SchedulerConfig config_;
  // The state points to their pods.
  std::deque<Cluster> rebuilds_;
  std::deque<Pod> added_;
  ClusterState state_;
};

class Incremental : public testing::TestWithParam<int> {
 protected:
  static int trials() { return GetParam() < 1000 ? 12 : 1; }
};

TEST_P(Incremental, SingleChangesEqualARebuild) {
  for (int seed = 0; seed < trials(); ++seed) {
    SCOPED_TRACE(seed);
    Mirror mirror(seed, GetParam());
    for (int round = 0; round < 8; ++round) {
      mirror.change(40);
      ASSERT_NO_FATAL_FAILURE(mirror.expect_answers_of_a_rebuild());
    }
  }
}

TEST_P(Incremental, NestedTrialsRollBackExactly) {
  for (int seed = 100; seed < 100 + trials(); ++seed) {
    SCOPED_TRACE(seed);
    Mirror mirror(seed, GetParam());
    std::vector<Mirror::Objects> saved;
    // b begins a trial, r rolls one back and k keeps one.
    for (const char step : std::string_view("bbrbkrbk")) {
      if (step == 'b') {
        saved.push_back(mirror.objects);
        mirror.state().undo_log().begin_trial();
        mirror.change(25);
      } else if (step == 'r') {
        mirror.objects = saved.back();
        mirror.state().undo_log().roll_back();
      } else {
        mirror.state().undo_log().keep();
      }
      if (step != 'b') saved.pop_back();
      ASSERT_NO_FATAL_FAILURE(mirror.expect_answers_of_a_rebuild());
    }
  }
}

// The last grows past a tile.
INSTANTIATE_TEST_SUITE_P(Nodes, Incremental, testing::Values(3, 30, 62, 2046), testing::PrintToStringParamName());

}  // namespace
}  // namespace berth::test
