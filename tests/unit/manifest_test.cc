#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "host/base/input_error.h"
#include "host/manifest/parse/field.h"
#include "host/manifest/parse/manifest_yaml.h"
#include "host/manifest/parse/yaml_splitter.h"
#include "host/manifest/parse/yaml_to_json.h"
#include "host/manifest/read_file.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

// As when a watch's ERROR event has no object.
TEST(Field, AnAbsentOneIsNullInJson) {
  simdjson::dom::parser parser;
  const Field root(parser.parse(std::string("{}")).value());
  EXPECT_EQ(root["object"].json(), "null");
}

TEST(Field, StoredResourcesMayBeNegativeOrFractional) {
  simdjson::dom::parser parser;
  const Field root(parser.parse(std::string(R"({"cpu": "-1", "example.com/gpu": 0.5})")).value());
  const ResourceList stored = root.stored_resources();
  EXPECT_EQ(stored.get(names::kCpu), Quantity::from_units(-1));
  EXPECT_EQ(stored.get(Symbol("example.com/gpu")), Quantity::from_thousandths(500));
  EXPECT_THROW(root.resources(), FieldError);
}

TEST(Manifest, ErrorsNameTheLineObjectAndField) {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {node_yaml("n1") + pod_yaml("p", "", "cpu: lots"),
       ":2: Pod p: spec.containers[0].resources.requests.cpu: \"lots\" is not a quantity"},
      {pod_yaml("p", "", "cpu: -1"), "must not be negative"},
      {pod_yaml("p", "", "memroy: 1Gi"), "requests.memroy: is not cpu, memory"},
      {pod_yaml("p", "", "example.com/gpu: 0.5"), "must be a whole number"},
      {pod_yaml("p", "containers: []"), "spec.containers: must have at least one container"},
      {pod_yaml("p", "nodeSelector: {gpu: true}"), "spec.nodeSelector.gpu: expected a string, found true"},
      {pod_yaml("p", "tolerations: [{value: x}]"), "spec.tolerations[0].operator: must be Exists"},
      {pod_yaml("p", "priorityClassName: gold"), "Pod default/p: spec.priorityClassName: no PriorityClass"},
      {pod_yaml("p", "runtimeClassName: kata"), "RuntimeClass \"kata\" not found"},
      {node_yaml("n1", "", "taints: [{key: k, effect: Never}]"), "Node n1: spec.taints[0].effect: \"Never\" is not"},
      {"apiVersion: v1\nkind: Pod\nmetadata:\n  name: 'p\n", "a quote is never closed"},
      {"a: &a [*a]", "an alias refers to a node that contains it"},
      {"a: " + std::string(300, '['), "not valid YAML"},
      {R"({"kind": "List", "items": [{"kind": "Node"})", "was the file cut short?"},
      {"metadata: {name: p}", "kind: is required"},
      {"{apiVersion: v1, kind: pod}", "kind: must be spelt \"Pod\""},
      {"{apiVersion: apps/v1, kind: 'Statefulset '}", "kind: must be spelt \"StatefulSet\""},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { cluster_from(each.first); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(each.second)));
  }
}

TEST(Manifest, WhereABlockEndsDoesNotMatter) {
  std::string list = R"({"apiVersion":"v1","items":[)";
  std::vector<std::string> names;
  for (int number = 0; number < 20; ++number) {
    list +=
        fmt::format(R"({}{{"apiVersion":"v1","kind":"Node","metadata":{{"name":"{}","annotations":{{"a":"{}"}}}}}})",
                    number == 0 ? "" : ",", names.emplace_back(fmt::format("n{}", number)),
                    std::string(number, '}') + R"(\\\"]\\)");
  }
  names.emplace_back("typed");
  const TemporaryFile file(list + R"(],"kind":"List"}
==== START logs for container c of pod a/b ====
{"kind": [==== END logs for container c of pod a/b ====
{"items":[{"metadata":{"name":"typed"}}],"apiVersion":"v1","kind":"NodeList"})");
  for (std::size_t block_bytes = 1; block_bytes < 200; ++block_bytes) {
    PodPools pools;
    Inventory inventory;
    Problems problems;
    read_file(file.path(), {.block_bytes = block_bytes}, pools, inventory, problems);
    problems.throw_if_any();
    std::vector<std::string> read;
    for (const NodePtr& node : inventory.nodes.items()) read.emplace_back(node->name.text());
    ASSERT_EQ(read, names) << "in blocks of " << block_bytes;
  }
}

// The sanitizers also see that nothing decoded is leaked.
TEST(Manifest, TheFirstFaultInTheFileEndsTheReading) {
  std::string list = R"({"apiVersion":"v1","kind":"List","items":[)";
  for (int number = 0; number < 22; ++number) list += R"({"metadata":{"name":"no-kind"}},)";
  const TemporaryFile file(list + R"({"kind": "Node")");
  for (std::size_t block_bytes = 1; block_bytes < 100; ++block_bytes) {
    PodPools pools;
    Inventory inventory;
    Problems problems;
    ASSERT_THAT([&] { read_file(file.path(), {.block_bytes = block_bytes}, pools, inventory, problems); },
                testing::ThrowsMessage<InputError>(testing::EndsWith("stopped after 20 errors")))
        << "in blocks of " << block_bytes;
  }
}

TEST(Manifest, AYamlChunkReleasesItsOwnTextAndNoOther) {
  const std::string item = "- " + std::string(300'000, 'x') + "\n";
  std::vector<Chunk> chunks = split_yaml("items:\n" + item + item + item, 1);
  const std::string_view released = chunks.at(1).pieces.front().text;
  chunks[1] = {};
  EXPECT_EQ(released[released.size() / 2], '\0');  // The other chunks keep the addresses valid.
  EXPECT_TRUE(chunks[0].pieces.front().text == item);
  EXPECT_TRUE(chunks[2].pieces.front().text == item);
}

TEST(Manifest, ProgressThroughAPipeIsZero) {
  const std::string_view node = R"({"apiVersion":"v1","kind":"Node","metadata":{"name":"n"}})";
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], node.data(), node.size()), std::ssize(node));
  close(ends[1]);
  PodPools pools;
  Inventory inventory;
  Problems problems;
  std::vector<double> reported;
  read_file(fmt::format("/dev/fd/{}", ends[0]), {.on_progress = [&](double done) { reported.push_back(done); }}, pools,
            inventory, problems);
  close(ends[0]);
  EXPECT_THAT(reported, testing::ElementsAre(0.0));
}

TEST(Manifest, EqualTemplatesAreStoredOnce) {
  const Cluster cluster = cluster_from(pod_yaml("a") + pod_yaml("b") + pod_yaml("c", "", "", "labels: {app: c}"));
  EXPECT_EQ(cluster.pods[0].pod_template, cluster.pods[1].pod_template);
  EXPECT_EQ(cluster.pods[0].pod_template->spec, cluster.pods[2].pod_template->spec);
}

TEST(Manifest, ALaterCopyReplacesAnEarlierOne) {
  const Cluster cluster = cluster_from(node_yaml("n1", "", "unschedulable: true") + pod_yaml("p", "", "cpu: 9") +
                                       node_yaml("n1") + pod_yaml("p"));
  EXPECT_EQ(Engine{}.place(cluster, {}), Answers{"p -> n1"});
}

TEST(Manifest, TheQueueGoesByPriorityThenAgeThenInput) {
  const Cluster cluster =
      cluster_from(pod_yaml("d") + pod_yaml("e") + pod_yaml("c", "", "", "creationTimestamp: 2025-01-02T00:00:00Z") +
                   pod_yaml("b", "", "", "creationTimestamp: 2025-01-01T00:00:00Z") + pod_yaml("a", "priority: 1") +
                   pod_yaml("gone", "", "", "deletionTimestamp: 2025-01-01T00:00:00Z"));
  std::string order;
  for (const Pod* pod : cluster.queue()) order += pod->name;
  EXPECT_EQ(order, "abcde");
}

TEST(Admission, AppliesOnlyToNewPods) {
  const Cluster cluster = cluster_from(pod_yaml("new") + pod_yaml("dumped", "", "", "uid: u") + R"(
--- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 7, globalDefault: true}
--- {apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: {cpu: 2}}]}}
)");
  const auto outline = [](const Pod& pod) {
    return std::tuple(pod.pod_template->priority,
                      pod.spec().containers[0].requests.get(names::kCpu).amount(names::kCpu),
                      pod.spec().tolerations.size());
  };
  EXPECT_THAT(outline(cluster.pods[0]), testing::FieldsAre(7, 2000, 2));
  EXPECT_THAT(outline(cluster.pods[1]), testing::FieldsAre(0, 0, 0));
}

/// What comes of a document, in a form that can be compared.
template <class Convert>
std::string outcome_of(const Convert& convert) try {
  const ConvertedYaml converted = convert();
  return fmt::format("{} from {} {}", converted.json, converted.json == "null" ? 0 : converted.first_line,
                     converted.repeated_key ? converted.repeated_key->line : -1);
} catch (const YamlError& error) {
  return fmt::format("{}: {}", error.line, error.what());
}

TEST(Yaml, AStrayCommaIsRefusedButEmptyDocumentsAreNot) {
  EXPECT_THROW(yaml_to_json("{a: 1},"), YamlError);
  EXPECT_THROW(yaml_to_json(",\n"), YamlError);
  EXPECT_EQ(yaml_to_json("---\n---\na: 1\n---\n---\n").json, R"({"a":1})");
}

TEST(ManifestYaml, GivesWhatYamlCppDoes) {
  ManifestYaml manifests;
  for (const std::string_view document : {
           "",
           "# only a comment\n",
           "---\n\n# why\na: 1\n",
           "--- {a: [1, 0x1F, 010, 1_000, 2.5e3, .5, 250m, '3', yes, 'no', ~, Null, '']}",
           "- a:\n  b: \"\\t\\u00e9\\L\"\n  null: x\n",
           "a: |\n  one\n   two\nb: >-\n  three\n  four\n\n  five\nc: six\n  seven\n",
           "base: &b {x: 1, y: 2}\nmore:\n  <<: *b\n  y: 3\nsame: *b\n",
           "a: &x 1\nb: &x [2]\nc: *x\n",
           "a: &x 1\nb: &x [*x]\n",
           "a: *missing\n",
           "a: !!str 1\nb: !other 2\n",
           "%YAML 1.1\n---\na: 1\n",
           "a: 1\nb: 2\na: 3\n",
           "kind: A\nkind: B\n",
           "a: {{ .Values.x }}\n",
           "a: 'never closed\nb: 1\n",
           "a:\n  b: 1\n c: 2\n",
           "a:\n\tb: 1\n",
           "a: b: c\n",
           "a: [1, 2\nb: 3\n",
           "a: 1\n- b\n",
           "a b: {c d: 1}\n",
           "a: {b: 1, c\n  d: 2}\n",
           "a:\n- {b: 1}\n c: 2\n",
           "a:\n  b:\n  - [1]\n      c: 2\n",
           "a:\n  b:\n  - {x: 1}\n   'c': 2\n",
       }) {
    EXPECT_EQ(outcome_of([&] { return manifests.convert(document); }),
              outcome_of([&] { return yaml_to_json(document); }))
        << document;
  }
}

}  // namespace
}  // namespace berth::test
