#include <fmt/format.h>

#include "host/report/placements.h"
#include "host/report/verbs.h"

namespace berth {

Answer answer_sweep(std::span<const plan::Scenario> scenarios, std::string_view label, const plan::PlayResult& worst) {
  const auto harmful = std::ranges::count_if(scenarios, [](const plan::Scenario& each) { return each.stranded > 0; });
  const auto page = [=, &worst](bool is_wide) {
    Page page{fmt::format("Losing one {} strands pods in {} of {}.", label,
                          harmful > 0 ? fmt::to_string(harmful) : "none", counted(scenarios.size(), "case"))};
    page.add({"",
              {"DOMAIN", "NODES", "DISPLACED", "STRANDED", "OF WHICH LOST", "PREEMPTED"},
              scenarios.size(),
              [scenarios](std::size_t index) {
                const plan::Scenario& each = scenarios[index];
                return TextRow{std::string(each.domain.text()), fmt::to_string(each.nodes.size()),
                               fmt::to_string(each.displaced),  fmt::to_string(each.stranded),
                               fmt::to_string(each.lost),       fmt::to_string(each.evicted)};
              }});
    if (scenarios.empty() || (!is_wide && describe_setbacks(worst).empty())) return page;
    page.add({fmt::format("The worst is {}.{}", scenarios.front().domain.text(), describe_setbacks(worst))});
    is_wide ? add_placements(worst, true, page) : add_setbacks(worst, page);
    return page;
  };
  return {harmful == 0, worst, page, [=] {
            const auto scenario = [](const plan::Scenario& each) {
              return Json{{"domain", each.domain},     {"nodes", each.nodes.size()}, {"displaced", each.displaced},
                          {"stranded", each.stranded}, {"lost", each.lost},          {"preempted", each.evicted}};
            };
            return Json{{"scenarios", json_list(scenarios, scenario)}};
          }};
}

}  // namespace berth
