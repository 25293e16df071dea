// The page is page.html with its data put in as JSON, which its script shows as text.
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "host/model/selector_syntax.h"
#include "host/report/answer.h"
#include "host/report/placements.h"

namespace berth {
namespace {

constexpr std::string_view kPageTemplate =
#include "page_html.inc"
    ;

Json json_of(const Section& section) {
  constexpr std::size_t kMostListed = 200;
  std::vector<TextRow> rows;
  const std::size_t listed = section.is_never_cut ? section.row_count : std::min(section.row_count, kMostListed);
  while (rows.size() < listed) rows.push_back(section.row(rows.size()));
  return {{"text", section.text}, {"heading", section.heading}, {"rows", rows}, {"total", section.row_count}};
}

Json json_of(const Plot& plot) {
  const auto point = [](const Plot::Point& each) {
    return Json::array({each.cost, each.fewest_placed, each.most_placed, each.fits, each.label});
  };
  return {{"cost", plot.cost_name}, {"points", json_list(plot.points, point)}};
}

Json json_of(const Chart& chart) {
  const auto line = [](const Chart::Line& each) {
    return Json{{"name", each.name},
                {"values", json_list(each.values, [](double value) { return std::round(value * 100) / 100; })}};
  };
  return {{"title", chart.title},
          {"steps", chart.steps},
          {"lines", json_list(chart.lines, line)},
          {"bars", chart.has_bars}};
}

/// Kubernetes has no label of its own for racks.
Symbol rack_of(const Node& node) {
  const auto found = std::ranges::find_if(node.labels, [](const Labels::Entry& each) {
    const std::string_view key = each.first.text();
    return key.ends_with("rack") || key.ends_with("rack-id");
  });
  return found != node.labels.end() ? found->second : Symbol();
}

/// [percent of cpu, percent of memory, pods, is cordoned], and the percent of its GPUs if it has any. Null for a node
/// that is absent.
Json json_of(const plan::NodeLoad* load) {
  if (load == nullptr) return nullptr;
  const auto percent = [&](Symbol resource) {
    return std::lround(100 * static_cast<double>(load->requested.get(resource)) /
                       static_cast<double>(std::max<std::int64_t>(load->allocatable(resource), 1)));
  };
  Json figures{percent(names::kCpu), percent(names::kMemory), load->requested.get(names::kPods),
               load->node->unschedulable};
  for (const auto& [resource, quantity] : load->node->allocatable) {
    if (resource.text().ends_with("/gpu") && quantity > Quantity()) figures.push_back(percent(resource));
  }
  return figures;
}

Json json_of_nodes(const Panels& panels) {
  std::map<Symbol, std::array<const plan::NodeLoad*, 2>> nodes;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const plan::NodeLoad& load : panels.loads[side]) nodes[load.node->name][side] = &load;
  }
  return json_list(nodes, [](const auto& entry) {
    const auto [before, after] = entry.second;
    const Node& node = *(after != nullptr ? after : before)->node;
    std::string traits = to_string(LabelSelector::of(node.labels));
    for (const Taint& taint : node.taints) traits += "," + to_string(taint);
    return Json::array(
        {node.name, node.labels.get(names::kZone), rack_of(node), traits, json_of(before), json_of(after)});
  });
}

/// [name, status, from, node, why]
Json json_of_pods(const plan::PlayResult& played, const Cluster& cluster) {
  Json json = Json::array();
  const auto add = [&](const Pod& pod, std::string_view status, Symbol from, Symbol node, std::string_view why) {
    json.push_back(Json::array({pod.full_name(), status, from, node, why}));
  };
  played.for_each_decision([&](const Decision& each) {
    add(*each.pod, status_of(each), each.pod->displaced_from, each.node, why(each));
    for (const Pod* victim : each.victims)
      add(*victim, "Preempted", victim->holds_node() ? victim->node : each.node, {}, "for " + each.pod->full_name());
  });
  const absl::flat_hash_set<const Pod*> gone = played.gone_pods();
  for (const Pod& pod : cluster.pods) {
    if (pod.holds_node() && !gone.contains(&pod)) add(pod, "Running", {}, pod.node, "");
  }
  return json;
}

}  // namespace

void write_html(const Answer& answer, const Provenance& provenance, const Cluster& cluster, const Panels& panels,
                std::FILE* out) {
  const Page page = answer.page(false);
  const std::string data =
      to_text({{"verb", provenance.verb},
               {"headline", page.headline},
               {"good", answer.is_good},
               {"profiles", provenance.profiles},
               {"rules", provenance.rules},
               {"warnings", provenance.warnings},
               {"sections", json_list(page.sections, [](const Section& each) { return json_of(each); })},
               {"plot", json_of(page.plot)},
               {"titles", panels.titles},
               {"charts", json_list(page.charts, [](const Chart& each) { return json_of(each); })},
               {"nodes", page.charts.empty() ? json_of_nodes(panels) : Json::array()},
               {"pods", page.charts.empty() ? json_of_pods(answer.played, cluster) : Json::array()}});
  constexpr std::string_view kSlot = "/*DATA*/";
  const std::size_t slot = kPageTemplate.find(kSlot);
  // With no "<" in it, nothing can end the script element.
  fmt::print(out, "{}{}{}", kPageTemplate.substr(0, slot), absl::StrReplaceAll(data, {{"<", "\\u003c"}}),
             kPageTemplate.substr(slot + kSlot.size()));
}

}  // namespace berth
