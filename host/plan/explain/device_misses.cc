#include "host/plan/explain/device_misses.h"

#include <fmt/format.h>

#include "host/base/text.h"
#include "host/model/selector_syntax.h"

namespace berth::plan {
namespace {

/// How many of a node's devices get how far with one ask.
struct Supply {
  std::int64_t of_class = 0;
  std::int64_t selected = 0;
  std::int64_t free = 0;

  Supply(const DeviceAsk& ask, std::span<const DevicePool> pools, const ClaimLedger& ledger) {
    for (const DevicePool& pool : pools) {
      for (const DeviceRow row : pool.rows) {
        const auto matches = [&](Symbol each) {
          return ledger.catalog().verdict(each, row).kind == cel::Verdict::kMatches;
        };
        if (!std::ranges::all_of(ledger.devices().classes.at(ask.device_class).selectors, matches)) continue;
        ++of_class;
        if (!std::ranges::all_of(ask.selectors, matches)) continue;
        ++selected;
        free += ask.is_admin || ledger.holders(row) == 0 ? 1 : 0;
      }
    }
  }

  std::int64_t wanted_by(const DeviceAsk& ask) const {
    return ask.count == DeviceAsk::kAll ? std::max<std::int64_t>(selected, 1) : ask.count;
  }

  std::string describe(const DeviceAsk& ask) const {
    if (of_class == 0) return fmt::format("has no device of class {}", ask.device_class.text());
    if (selected == 0)
      return fmt::format("its selectors match none of {} of class {}", counted(of_class, "device"),
                         ask.device_class.text());
    return fmt::format("wants {}, {} of {} free", ask.count == DeviceAsk::kAll ? "all" : fmt::to_string(ask.count),
                       free, counted(selected, "matching device"));
  }
};

/// Nothing if some alternative has enough free devices, taken by itself.
std::optional<Miss> miss_of(const DeviceRequest& request, Symbol entry, std::span<const DevicePool> pools,
                            const ClaimLedger& ledger) {
  std::vector<std::string> details;
  double shortfall = 1;
  for (const DeviceAsk& ask : request.asks) {
    const Supply supply(ask, pools, ledger);
    if (supply.free >= supply.wanted_by(ask)) return std::nullopt;
    shortfall = std::min(shortfall, 1 - static_cast<double>(supply.free) / static_cast<double>(supply.wanted_by(ask)));
    details.push_back((request.has_alternatives ? fmt::format("{}: ", ask.name.text()) : "") + supply.describe(ask));
  }
  return Miss{Reason::kNoDevices,
              fmt::format("too few devices for request {} of claim {}", request.name.text(), entry.text()),
              fmt::to_string(fmt::join(details, "; ")), shortfall};
}

std::string describe_reach(const NodeRule& reach) {
  LabelSelector all{reach.front().on_labels};
  std::ranges::copy(reach.front().on_name, std::back_inserter(all.requirements));
  return "its devices need " + to_string(all);
}

}  // namespace

void add_device_misses(const PodClaims& claims, const ClaimLedger& ledger, const Node& node,
                       std::vector<Miss>& misses) {
  const std::size_t before = misses.size();
  const std::vector<DevicePool> pools = ledger.catalog().pools_for(node);
  std::vector<std::string_view> attributes;
  for (const auto& [entry, claim] : claims.entries()) {
    if (claim->allocation) {
      const std::optional<NodeRule>& reach = claim->allocation->node_selector;
      if (reach && !satisfies(node, *reach))
        misses.push_back({Reason::kClaimOutOfReach, fmt::format("claim {} is allocated elsewhere", entry.text()),
                          describe_reach(*reach)});
      continue;
    }
    if (!claim->spec->extended_resource.empty() && !is_served_by_class(claim->spec->extended_resource, node)) continue;
    for (const DeviceRequest& request : claim->spec->requests) {
      if (std::optional<Miss> miss = miss_of(request, entry, pools, ledger)) misses.push_back(std::move(*miss));
    }
    for (const ClaimSpec::Constraint& each : claim->spec->constraints) attributes.push_back(each.attribute.text());
  }
  if (misses.size() > before) return;
  misses.push_back({Reason::kNoDevices,
                    attributes.empty()
                        ? "too few devices for all requests together"
                        : fmt::format("too few devices with the same {}", fmt::join(attributes, " and ")),
                    "each request alone has enough that are free"});
}

}  // namespace berth::plan
