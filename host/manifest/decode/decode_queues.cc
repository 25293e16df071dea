#include "host/manifest/decode/decode_queues.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_workload.h"
#include "host/manifest/parse/piece_parser.h"

namespace berth {
namespace {

const Symbol kPartialAdmission{"partial admission"};

/// The first member that says something and is not listed. A field of a later Kueue must not pass unseen.
Symbol first_other_field(const Field& spec, std::initializer_list<std::string_view> honoured) {
  Symbol found;
  spec.for_each_member([&](std::string_view key, const Field& value) {
    const bool is_blank = !value || value.json() == "{}" || value.json() == "[]";
    if (found.empty() && !is_blank && std::ranges::count(honoured, key) == 0) found = Symbol(key);
  });
  return found;
}

bool decode_stop_policy(const Field& spec) {
  return spec["stopPolicy"].one_of<bool>({{"", false}, {"None", false}, {"Hold", true}, {"HoldAndDrain", true}});
}

FlavorQuota decode_flavor_quota(Symbol flavor, const Field& item) {
  item.allow_only({"name", "nominalQuota", "borrowingLimit", "lendingLimit"});
  const Symbol resource = item["name"].required_symbol();
  const auto amount_of = [&](const Field& field) {
    return field ? std::optional(field.quantity().amount(resource)) : std::nullopt;
  };
  if (!item["nominalQuota"]) item["nominalQuota"].fail("is required");
  return {flavor, resource, *amount_of(item["nominalQuota"]), amount_of(item["borrowingLimit"]),
          amount_of(item["lendingLimit"])};
}

void decode_resource_group(const Field& item, QuotaSpec& into) {
  ResourceGroup group{item["coveredResources"].symbols()};
  const auto is_in_a_group = [&](Symbol name, std::vector<Symbol> ResourceGroup::*list) {
    return std::ranges::any_of(into.groups, [&](const auto& each) { return std::ranges::count(each.*list, name) > 0; });
  };
  for (const Symbol resource : group.resources) {
    if (is_in_a_group(resource, &ResourceGroup::resources) || std::ranges::count(group.resources, resource) > 1)
      item["coveredResources"].fail(fmt::format("{} is covered twice", resource.text()));
  }
  item["flavors"].for_each([&](const Field& flavor) {
    const Symbol name = flavor["name"].required_symbol();
    if (is_in_a_group(name, &ResourceGroup::flavors) || std::ranges::count(group.flavors, name) > 0)
      flavor["name"].fail("is listed twice");
    group.flavors.push_back(name);
    const auto quotas = flavor["resources"].list([&](const Field& each) { return decode_flavor_quota(name, each); });
    if (!std::ranges::is_permutation(quotas, group.resources, {}, &FlavorQuota::resource))
      flavor["resources"].fail("must list each of the group's coveredResources once");
    into.quotas.insert(into.quotas.end(), quotas.begin(), quotas.end());
  });
  into.groups.push_back(std::move(group));
}

QuotaSpec decode_quota_spec(const ObjectFields& object, Symbol cohort, Symbol unmodelled_field) {
  QuotaSpec decoded{.name = object.name(), .cohort = cohort, .unmodelled_field = unmodelled_field};
  const Field sharing = object.spec["fairSharing"];
  if (const Field weight = sharing["weight"])
    decoded.weight = static_cast<double>(weight.quantity().thousandths()) / 1000;
  object.spec["resourceGroups"].for_each([&](const Field& item) { decode_resource_group(item, decoded); });
  return decoded;
}

/// Borrow and Preempt are v1beta1's words.
FlavorFungibility decode_fungibility(const Field& field) {
  field.allow_only({"whenCanBorrow", "whenCanPreempt", "preference"});
  return {field["whenCanBorrow"].one_of<bool>(
              {{"", true}, {"MayStopSearch", true}, {"Borrow", true}, {"TryNextFlavor", false}}),
          field["whenCanPreempt"].one_of<bool>(
              {{"", false}, {"MayStopSearch", true}, {"Preempt", true}, {"TryNextFlavor", false}}),
          field["preference"].one_of<bool>(
              {{"", false}, {"BorrowingOverPreemption", false}, {"PreemptionOverBorrowing", true}})};
}

void decode_preemption(const Field& field, ClusterQueue& queue) {
  using Policy = PreemptionPolicy;
  field.allow_only({"withinClusterQueue", "reclaimWithinCohort", "borrowWithinCohort"});
  queue.within_queue =
      field["withinClusterQueue"].one_of<Policy>({{"", Policy::kNever},
                                                  {"Never", Policy::kNever},
                                                  {"LowerPriority", Policy::kLowerPriority},
                                                  {"LowerOrNewerEqualPriority", Policy::kLowerOrNewerEqualPriority}});
  queue.within_cohort = field["reclaimWithinCohort"].one_of<Policy>({{"", Policy::kNever},
                                                                     {"Never", Policy::kNever},
                                                                     {"LowerPriority", Policy::kLowerPriority},
                                                                     {"Any", Policy::kAny}});
  const Field borrowing = field["borrowWithinCohort"];
  if (borrowing["policy"].one_of<bool>({{"", false}, {"Never", false}, {"LowerPriority", true}}))
    queue.borrower_evicts_up_to = borrowing["maxPriorityThreshold"].int32_or(INT32_MAX, INT32_MIN);
}

ClusterQueue decode_cluster_queue(const ObjectFields& object) {
  const Field& spec = object.spec;
  const Field scope = spec["admissionScope"];
  const Symbol unmodelled =
      scope["admissionMode"].text() == "UsageBasedAdmissionFairSharing"
          ? Symbol("admissionScope")
          : first_other_field(spec, {"cohortName", "cohort", "resourceGroups", "namespaceSelector", "queueingStrategy",
                                     "stopPolicy", "flavorFungibility", "fairSharing", "preemption", "admissionScope"});
  ClusterQueue queue{
      decode_quota_spec(object, spec[spec["cohortName"] ? "cohortName" : "cohort"].symbol(), unmodelled),
      decode_label_selector(spec["namespaceSelector"]),
      spec["queueingStrategy"].one_of<bool>({{"", false}, {"BestEffortFIFO", false}, {"StrictFIFO", true}}),
      decode_stop_policy(spec), decode_fungibility(spec["flavorFungibility"])};
  decode_preemption(spec["preemption"], queue);
  return queue;
}

ResourceFlavor decode_flavor(const ObjectFields& object) {
  // Real placement does all that a topologyName does for a pod without annotations.
  object.spec.allow_only({"nodeLabels", "nodeTaints", "tolerations", "topologyName"});
  return {object.name(), object.spec["nodeLabels"].labels(), decode_taints(object.spec["nodeTaints"]),
          object.spec["tolerations"].list(decode_toleration)};
}

Owner decode_workload_owner(const ObjectFields& object) {
  const Field annotations = object.metadata["annotations"];
  if (annotations["kueue.x-k8s.io/is-group-workload"]) return owner_of_pod_group(object.name());
  Owner owner{OwnerKind::kOther, object.name()};
  object.metadata["ownerReferences"].for_each([&](const Field& reference) {
    const std::string_view kind = reference["kind"].text();
    owner = {kind == "Pod" ? OwnerKind::kNone : owner_kind(group_of(reference["apiVersion"].text()), kind),
             reference["name"].required_symbol()};
  });
  return owner;
}

void decode_admission(const Field& status, KueueWorkload& workload) {
  const Field admission = status["admission"];
  workload.cluster_queue = admission["clusterQueue"].symbol();
  admission["podSetAssignments"].for_each([&](const Field& set) {
    const std::int64_t pods = set["count"].int32_or(1, 0);
    std::int64_t holding = pods;
    status["reclaimablePods"].for_each([&](const Field& each) {
      if (each["name"].text() == set["name"].text()) holding = std::max<std::int64_t>(pods - each["count"].int32(0), 0);
    });
    const ResourceList usage = set["resourceUsage"].resources();
    for (const auto& [resource, flavor] : set["flavors"].labels()) {
      const std::int64_t amount = usage.get(resource).amount(resource);
      workload.usage.push_back({flavor, resource, holding == pods ? amount : amount / pods * holding});
    }
  });
}

std::vector<Workload> decode_pod_sets(const ObjectFields& object, Symbol owner) {
  try {
    return object.spec["podSets"].list([&](const Field& item) {
      const Symbol name(fmt::format("{}-{}", owner.text(), item["name"] ? item["name"].text() : "main"));
      Workload set = start_workload(object, {OwnerKind::kOther, name}, "Workload");
      decode_template(object, item["template"], set);
      set.owner = {};
      set.resource = owner;
      set.suspended_replicas = item["count"].int32_or(1, 0);
      if (item["minCount"]) set.submission.unmodelled_field = kPartialAdmission;
      return set;
    });
  } catch (const FieldError&) {
    return {};  // The API server checks such a template only once a pod is made from it.
  }
}

std::optional<KueueWorkload> decode_kueue_workload(const ObjectFields& object) {
  const Field& spec = object.spec;
  KueueWorkload workload{.owner = {object.name_space(), decode_workload_owner(object)},
                         .submission = {spec["queueName"].symbol()},
                         .created = decode_time(object.metadata["creationTimestamp"]),
                         .is_active = !spec["active"] || spec["active"].flag()};
  if (const Field priority = spec["priority"]) workload.priority = priority.int32();
  if (const Field limit = spec["maximumExecutionTimeSeconds"]) workload.submission.limit_seconds = limit.int32(1);
  bool has_finished = false;
  object.status["conditions"].for_each([&](const Field& condition) {
    if (condition["status"].text() != "True") return;
    const std::string_view type = condition["type"].text();
    has_finished |= type == "Finished";
    workload.is_evicted |= type == "Evicted";
    if (type == "QuotaReserved") workload.admitted = decode_time(condition["lastTransitionTime"]);
  });
  decode_admission(object.status, workload);
  if (workload.cluster_queue.empty()) workload.pod_sets = decode_pod_sets(object, workload.owner.second.name);
  return has_finished ? std::nullopt : std::optional(workload);
}

std::optional<QueueObject> decode_queue_kind(const ObjectFields& object, std::string_view kind) {
  const Field& spec = object.spec;
  if (kind == "Workload") return decode_kueue_workload(object);
  if (kind == "ResourceFlavor") return decode_flavor(object);
  if (kind == "ClusterQueue") return decode_cluster_queue(object);
  if (kind == "WorkloadPriorityClass") return WorkloadPriorityClass{object.name(), object.root["value"].int32()};
  if (kind == "LocalQueue")
    return LocalQueue{object.name_space(), object.name(), spec["clusterQueue"].required_symbol(),
                      decode_stop_policy(spec)};
  if (kind != "Cohort") return std::nullopt;
  return Cohort{decode_quota_spec(object, spec["parentName"].symbol(),
                                  first_other_field(spec, {"parentName", "resourceGroups", "fairSharing"}))};
}

}  // namespace

std::optional<Object> decode_queue_object(const ObjectFields& object, std::string_view kind) {
  std::optional<QueueObject> decoded = decode_queue_kind(object, kind);
  return decoded ? std::optional<Object>(std::make_unique<QueueObject>(std::move(*decoded))) : std::nullopt;
}

Object decode_queue_settings(const Field& configuration) {
  using enum FairStrategy;
  QueueSettings settings{.is_stated = true};
  // v1beta1 has `enable`, and v1beta2 goes by whether the section is there.
  if (const Field sharing = configuration["fairSharing"]; sharing && (!sharing["enable"] || sharing["enable"].flag())) {
    settings.fair_strategies = sharing["preemptionStrategies"].list([](const Field& each) {
      return each.one_of<FairStrategy>({{"LessThanOrEqualToFinalShare", kLessThanOrEqualToFinalShare},
                                        {"LessThanInitialShare", kLessThanInitialShare}});
    });
    if (settings.fair_strategies.empty())
      settings.fair_strategies = {kLessThanOrEqualToFinalShare, kLessThanInitialShare};
  }
  const Field resources = configuration["resources"];
  settings.excluded_prefixes =
      resources["excludeResourcePrefixes"].list([](const Field& each) { return std::string(each.required_text()); });
  settings.ignores_undeclared = resources["quotaCheckStrategy"].text() == "IgnoreUndeclared";
  settings.unmodelled_field =
      first_other_field(resources, {"excludeResourcePrefixes", "quotaCheckStrategy", "deviceClassMappings"});
  return std::make_unique<QueueObject>(std::move(settings));
}

std::optional<Object> decode_queue_config_map(const ObjectFields& object) {
  const Field data = object.root["data"];
  const Field file = data["controller_manager_config.yaml"];
  if (!file.is_text() || file.text().find("config.kueue.x-k8s.io/") == std::string_view::npos) return std::nullopt;
  const std::string text(file.text());
  PieceParser parser{Symbol("its text")};
  try {
    return decode_queue_settings(parser.parse({text, Piece::Form::kYaml, 1}));
  } catch (const std::runtime_error& error) {
    file.fail(error.what());
  }
}

Submission decode_submission(const Field& metadata) {
  Submission submission = Submission::of(metadata["labels"].labels());
  const Field annotations = metadata["annotations"];
  if (annotations["kueue.x-k8s.io/job-min-parallelism"]) submission.unmodelled_field = kPartialAdmission;
  return submission;
}

bool asks_for_topology(const Field& annotations) {
  return annotations && (annotations["kueue.x-k8s.io/podset-required-topology"] ||
                         annotations["kueue.x-k8s.io/podset-preferred-topology"] ||
                         annotations["kueue.x-k8s.io/podset-unconstrained-topology"] ||
                         annotations["kueue.x-k8s.io/podset-slice-required-topology"]);
}

}  // namespace berth
