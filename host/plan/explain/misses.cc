#include "host/plan/explain/misses.h"

#include <fmt/format.h>

#include "host/base/check.h"
#include "host/model/requests.h"
#include "host/model/selector_syntax.h"
#include "host/plan/explain/device_misses.h"
#include "host/rules/pod_volumes.h"

namespace berth::plan {
namespace {

using reference::NodeInfo;

std::string label_of(const Node& node, Symbol key) {
  const Symbol* value = node.labels.find(key);
  return value != nullptr ? fmt::format("{}={}", key.text(), value->text()) : fmt::format("no label {}", key.text());
}

/// Those of the term that comes closest.
std::vector<Miss> term_misses(std::span<const NodeSelectorTerm> terms, const Node& node) {
  std::optional<std::vector<Miss>> fewest;
  for (const NodeSelectorTerm& term : terms) {
    std::vector<Miss> misses;
    if (!term.can_match()) misses.push_back({Reason::kNodeAffinity, "node affinity has an empty or malformed term"});
    for (const Requirement& each : term.on_labels) {
      if (each.matches(node.labels)) continue;
      misses.push_back(
          {Reason::kNodeAffinity, "node affinity " + to_string(each), "has " + label_of(node, each.key), 1, each.key});
    }
    for (const Requirement& each : term.on_name) {
      if (!each.accepts(&node.name)) misses.push_back({Reason::kNotNamed, "node affinity " + to_string(each)});
    }
    if (!fewest || misses.size() < fewest->size()) fewest = std::move(misses);
  }
  return fewest.value_or(std::vector<Miss>{{Reason::kNodeAffinity, "node affinity has no terms"}});
}

std::string describe_term(const AffinityTerm& term) {
  return fmt::format("{} by {}", term.selector ? to_string(*term.selector) : "no pods", term.topology_key.text());
}

}  // namespace

MissFinder::MissFinder(const reference::Snapshot& snapshot, const Pod& pod, const Profile& profile)
    : snapshot_(snapshot), pod_(pod), profile_(profile), attempt_(snapshot, pod, profile, nullptr) {
  for (const NodeInfo& node_info : snapshot.node_infos) {
    for (const reference::Resident& resident : node_info.residents) {
      const Pod* other = resident.pod;
      const auto note = [&](Clashes& clashes, const AffinityTerm& term) {
        const Symbol* value = node_info.label(term.topology_key);
        if (value != nullptr && term.repels && term.required())
          clashes.try_emplace({term.topology_key, *value}, other, &term);
      };
      for (const AffinityTerm& term : pod.spec().pod_affinity) {
        if (attempt_.pod_affinity().own_term_matches(term, *other->pod_template)) note(avoided_, term);
      }
      for (const AffinityTerm& term : other->spec().pod_affinity) {
        if (reference::term_matches(snapshot, term, *other->pod_template, *pod.pod_template)) note(avoiding_, term);
      }
    }
  }
}

std::vector<Miss> MissFinder::find(const NodeInfo& node_info) const {
  std::vector<Miss> misses;
  for (const Plugin plugin : profile_.at(Point::kFilter)) {
    for (const Objection& objection : attempt_.filter(plugin, node_info)) add(objection, node_info, misses);
  }
  return misses;
}

void MissFinder::add(const Objection& objection, const NodeInfo& node_info, std::vector<Miss>& misses) const {
  using enum Reason;
  switch (objection.reason) {
    case kCordoned: return misses.push_back({kCordoned, "cordoned"});
    case kTainted:
      for (const Taint& taint : node_info.node->taints) {
        if (!taint.is_hard() || is_tolerated(taint, pod_.spec().tolerations)) continue;
        // A cordon brings its taint along.
        if (taint == kCordonTaint && !misses.empty() && misses.front().reason == kCordoned) continue;
        misses.push_back({.reason = kTainted, .cause = "taint " + to_string(taint), .taint = &taint});
      }
      return;
    case kNodeAffinity: return add_node_affinity(*node_info.node, misses);
    case kEnforcedAffinity: return misses.push_back({kEnforcedAffinity, "the profile's addedAffinity"});
    case kPorts: return misses.push_back(port_clash(node_info));
    case kTooManyPods:
      return misses.push_back(
          {kTooManyPods, "too many pods",
           fmt::format("has {} of {}", node_info.residents.size(), node_info.allocatable(names::kPods))});
    case kInsufficient: return misses.push_back(shortage(objection.detail, node_info));
    case kSpreadLabel:
    case kSpreadSkew: return misses.push_back(skew(objection.reason, node_info));
    case kPodAffinity: return misses.push_back(lack_of_company(node_info));
    case kPodAntiAffinity: return misses.push_back(clash(objection, avoided_, node_info));
    case kExistingAntiAffinity: return misses.push_back(clash(objection, avoiding_, node_info));
    case kNoDevices:
    case kClaimOutOfReach: return add_device_misses(*attempt_.claims(), snapshot_.claims, *node_info.node, misses);
    case kInvalidPools:
    case kMissingFeatures:
    case kError: return misses.push_back({objection.reason, to_string(objection)});
    case kStated: return misses.push_back({kStated, to_string(objection)});
    case kDiskConflict:
    case kClaimInUse:
    case kTooManyVolumes:
    case kVolumeAffinity:
    case kVolumeMissing:
    case kNoVolumeToBind:
    case kNoFreeStorage:
    case kVolumeZone: return misses.push_back(storage_miss(objection));
    case kNotNamed:
    case kOutsideDomain:
    case kNoVictims:
    case kPreemptionUnhelpful:
    case kCount: break;
  }
  BERTH_CHECK(!"a reason that some filter gives");
}

void MissFinder::add_node_affinity(const Node& node, std::vector<Miss>& misses) const {
  for (const Requirement& each : LabelSelector::of(pod_.spec().node_selector).requirements) {
    if (each.matches(node.labels)) continue;
    misses.push_back(
        {Reason::kNodeAffinity, "nodeSelector " + to_string(each), "has " + label_of(node, each.key), 1, each.key});
  }
  if (const auto& terms = pod_.spec().node_affinity.required)
    std::ranges::move(term_misses(*terms, node), std::back_inserter(misses));
}

Miss MissFinder::shortage(Symbol resource, const NodeInfo& node_info) const {
  const std::int64_t wanted = total_requests(pod_.spec(), RequestUse::kFilter).get(resource).amount(resource);
  const std::int64_t free =
      std::max<std::int64_t>(node_info.allocatable(resource) - node_info.requested.get(resource), 0);
  const auto text = [&](std::int64_t amount) { return Quantity::from_amount(resource, amount).to_string(); };
  return {Reason::kInsufficient,
          fmt::format("insufficient {}", resource.text()),
          node_info.allocatable(resource) == 0
              ? "has none"
              : fmt::format("short by {}: wants {}, {} of {} free", text(wanted - free), text(wanted), text(free),
                            text(node_info.allocatable(resource))),
          static_cast<double>(wanted - free) / static_cast<double>(wanted),
          resource,
          free};
}

Miss MissFinder::port_clash(const NodeInfo& node_info) const {
  const std::vector<HostPort>& wanted = pod_.spec().host_ports;
  for (const reference::Resident& other : node_info.residents) {
    const auto port = std::ranges::find_first_of(wanted, other.pod->spec().host_ports, &HostPort::conflicts_with);
    if (port == wanted.end()) continue;
    return {.reason = Reason::kPorts,
            .cause = fmt::format("host port {}", port->port),
            .detail = "held by " + other.pod->full_name(),
            .other = other.pod};
  }
  return {Reason::kPorts, "host port"};
}

Miss MissFinder::skew(Reason reason, const NodeInfo& node_info) const {
  constexpr std::size_t kMostDomainsNamed = 6;
  const reference::Spread::Counted& broken = *attempt_.spread().first_broken(node_info);
  const Symbol key = broken.constraint.topology_key;
  const std::string cause = fmt::format("spread by {}", key.text());
  if (reason == Reason::kSpreadLabel) return {reason, cause, "has " + label_of(*node_info.node, key)};

  const Symbol own = *node_info.label(key);
  const std::int64_t count = broken.by_value.contains(own) ? broken.by_value.at(own) : 0;
  std::string counts = fmt::format("{} has {}, the least {}", own.text(), count, broken.least);
  if (broken.by_value.size() <= kMostDomainsNamed) {
    counts.clear();
    for (const auto& [value, pods] : broken.by_value)
      counts += fmt::format("{}{} has {}", counts.empty() ? "" : ", ", value.text(), pods);
  }
  if (std::ssize(broken.by_value) < broken.constraint.min_domains)
    counts += fmt::format("; minDomains is {}", broken.constraint.min_domains);
  const std::int64_t skew = attempt_.spread().skew_on(own, broken);
  return {reason,
          fmt::format("{}, maxSkew {}", cause, broken.constraint.max_skew),
          fmt::format("skew would be {}: {}", skew, counts),
          1,
          key,
          skew};
}

Miss MissFinder::lack_of_company(const NodeInfo& node_info) const {
  const AffinityTerm& term = *attempt_.pod_affinity().first_unmet(node_info);
  const std::string where = label_of(*node_info.node, term.topology_key);
  return {.reason = Reason::kPodAffinity,
          .cause = "pod affinity to " + describe_term(term),
          .detail = (node_info.label(term.topology_key) != nullptr ? "no such pod in " : "has ") + where,
          .term = &term};
}

Miss MissFinder::clash(const Objection& objection, const Clashes& clashes, const NodeInfo& node_info) {
  for (const auto& label : node_info.node->labels) {
    const auto found = clashes.find(label);
    if (found == clashes.end()) continue;
    const auto [other, term] = found->second;
    const bool is_own = objection.reason == Reason::kPodAntiAffinity;
    return {.reason = objection.reason,
            .cause = fmt::format("{}anti-affinity to {}", is_own ? "" : "another pod's ", describe_term(*term)),
            .detail = fmt::format("{} is on {}", other->full_name(), other->node.text()),
            .other = other,
            .term = term};
  }
  return {objection.reason, to_string(objection)};
}

Miss MissFinder::storage_miss(const Objection& objection) const {
  const PodVolumes volumes(pod_, *snapshot_.cluster->storage);
  std::vector<std::string> parts;
  for (const PersistentVolume* volume : volumes.bound) {
    std::string& part = parts.emplace_back(fmt::format("volume {}", volume->name.text()));
    if (volume->affinity && volume->affinity->size() == 1)
      part += " needs " + to_string(LabelSelector{volume->affinity->front().on_labels});
  }
  for (const VolumeClaim* claim : volumes.delayed) {
    parts.push_back(fmt::format("claim {} wants {} of class {}", claim->name.text(),
                                claim->spec.size.value_or(Quantity()).to_string(), claim->spec.storage_class.text()));
  }
  return {objection.reason, to_string(objection), fmt::to_string(fmt::join(parts, "; "))};
}

}  // namespace berth::plan
