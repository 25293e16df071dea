// The page is page.html with its data put in as JSON, which its script shows as text.
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <map>

#include "host/model/selector_syntax.h"
#include "host/report/answer.h"
#include "host/report/placements.h"

namespace berth {
namespace {

constexpr std::string_view kPageTemplate =
#include "page_html.inc"
    ;

std::string json_of_texts(const TextRow& texts) { return json_list(texts, json_string); }

std::string json_of(const Section& section) {
  constexpr std::size_t kMostListed = 200;
  std::vector<TextRow> rows;
  while (rows.size() < std::min(section.row_count, kMostListed)) rows.push_back(section.row(rows.size()));
  return fmt::format(R"({{"text":{},"heading":{},"rows":{},"total":{}}})", json_string(section.text),
                     json_of_texts(section.heading), json_list(rows, json_of_texts), section.row_count);
}

/// Kubernetes has no label of its own for racks.
Symbol rack_of(const Node& node) {
  const auto found = std::ranges::find_if(node.labels, [](const Labels::Entry& each) {
    const std::string_view key = each.first.text();
    return key.ends_with("rack") || key.ends_with("rack-id");
  });
  return found != node.labels.end() ? found->second : Symbol();
}

/// [percent of cpu, percent of memory, pods, is cordoned], or null for a node that is absent.
std::string json_of(const plan::NodeLoad* load) {
  if (load == nullptr) return "null";
  const auto percent = [&](Symbol resource) {
    return 100 * static_cast<double>(load->requested.get(resource)) /
           static_cast<double>(std::max<std::int64_t>(load->allocatable(resource), 1));
  };
  return fmt::format("[{:.0f},{:.0f},{},{}]", percent(names::kCpu), percent(names::kMemory),
                     load->requested.get(names::kPods), load->node->unschedulable);
}

std::string json_of_nodes(const Panels& panels) {
  std::map<Symbol, std::array<const plan::NodeLoad*, 2>> nodes;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const plan::NodeLoad& load : panels.loads[side]) nodes[load.node->name][side] = &load;
  }
  return json_list(nodes, [](const auto& entry) {
    const auto [before, after] = entry.second;
    const Node& node = *(after != nullptr ? after : before)->node;
    std::string traits = to_string(LabelSelector::of(node.labels));
    for (const Taint& taint : node.taints) traits += "," + to_string(taint);
    return fmt::format("[{},{},{},{},{},{}]", json_string(node.name.text()),
                       json_string(node.labels.get(names::kZone).text()), json_string(rack_of(node).text()),
                       json_string(traits), json_of(before), json_of(after));
  });
}

/// [name, status, from, node, why]
std::string json_of_pods(std::span<const Decision> decisions, const Cluster& cluster) {
  std::string json;
  const auto add = [&](const Pod& pod, std::string_view status, Symbol from, Symbol node, std::string_view why) {
    json += fmt::format(R"({}[{},"{}",{},{},{}])", json.empty() ? "" : ",", json_string(pod.full_name()), status,
                        json_string(from.text()), json_string(node.text()), json_string(why));
  };
  absl::flat_hash_set<const Pod*> told;
  for (const Decision& each : decisions) {
    add(*each.pod, status_of(each), each.pod->displaced_from, each.node, why(each));
    told.insert(each.pod);
    for (const Pod* victim : each.victims) {
      add(**told.insert(victim).first, "Preempted", each.node, {}, "for " + each.pod->full_name());
    }
  }
  for (const Pod& pod : cluster.pods) {
    if (pod.holds_node() && !told.contains(&pod)) add(pod, "Running", {}, pod.node, "");
  }
  return "[" + json + "]";
}

}  // namespace

void write_html(const Answer& answer, const Provenance& provenance, const Cluster& cluster, const Panels& panels,
                std::FILE* out) {
  const Page page = answer.page(false);
  const std::string data = fmt::format(
      R"({{"verb":"{}","headline":{},"good":{},"profiles":{},"warnings":{},"sections":{},"titles":{},"nodes":{},"pods":{}}})",
      provenance.verb, json_string(page.headline), answer.is_good, json_of_texts(provenance.profiles),
      json_of_texts(provenance.warnings), json_list(page.sections, [](const Section& each) { return json_of(each); }),
      json_list(panels.titles, json_string), json_of_nodes(panels), json_of_pods(answer.decisions, cluster));
  constexpr std::string_view kSlot = "/*DATA*/";
  const std::size_t slot = kPageTemplate.find(kSlot);
  // With no "<" in it, nothing can end the script element.
  fmt::print(out, "{}{}{}", kPageTemplate.substr(0, slot), absl::StrReplaceAll(data, {{"<", "\\u003c"}}),
             kPageTemplate.substr(slot + kSlot.size()));
}

}  // namespace berth
