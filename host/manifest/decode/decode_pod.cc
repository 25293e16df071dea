#include "host/manifest/decode/decode_pod.h"

#include <fmt/format.h>

#include "host/control/admission.h"
#include "host/manifest/decode/decode_devices.h"
#include "host/manifest/decode/decode_eviction_mark.h"
#include "host/manifest/decode/decode_queues.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_storage.h"
#include "host/model/requests.h"

namespace berth {
namespace {

Symbol decode_image(const Field& field) {
  const std::string_view image = field.text();
  const auto last = image.find_last_of(":/");
  const bool has_tag = last != std::string_view::npos && image[last] == ':';
  return has_tag ? Symbol(image) : Symbol(fmt::format("{}:latest", image));
}

/// A misspelt resource would otherwise be ignored, and the pod would seem to fit anywhere.
ResourceList decode_wanted(const Field& field) {
  ResourceList wanted = field.resources();
  for (const auto& [name, quantity] : wanted) {
    if (!is_tracked(name) && name.text().find('/') == std::string_view::npos) {
      field[name.text()].fail(
          "is not cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu");
    }
  }
  return wanted;
}

std::optional<ResourceList> decode_held(const Field& container, const Field& statuses) {
  std::optional<ResourceList> held;
  statuses.for_each([&](const Field& status) {
    const Field resources = status["resources"];
    if (!resources || status["name"].text() != container["name"].text()) return;
    held = resources["requests"].resources();
    for (const auto& [name, quantity] : status["allocatedResources"].resources()) {
      (*held)[name] = std::max(held->get(name), quantity);
    }
  });
  return held;
}

void decode_host_ports(const Field& ports, PodSpec& spec) {
  constexpr std::int32_t kLastPort = 65535;
  ports.for_each([&](const Field& item) {
    HostPort port{.port = item["hostPort"].int32(0, kLastPort)};
    if (port.port == 0 && spec.host_network) port.port = item["containerPort"].int32(1, kLastPort);
    if (port.port == 0) return;
    using enum Protocol;
    port.protocol = item["protocol"].one_of<Protocol>({{"", kTcp}, {"TCP", kTcp}, {"UDP", kUdp}, {"SCTP", kSctp}});
    if (const Symbol address = item["hostIP"].symbol(); !address.empty()) port.address = address;
    spec.host_ports.push_back(port);
  });
}

Container decode_container(const Field& field, const Field& statuses, bool is_init, PodSpec& spec) {
  const Field resources = field["resources"];
  const Field requests = resources["requests"];
  Container container{.image = decode_image(field["image"]),
                      .requests = decode_wanted(requests),
                      .limits = decode_wanted(resources["limits"]),
                      .is_sidecar = is_init && field["restartPolicy"].text() == "Always"};
  container.requests.fill_from(container.limits);
  for (const auto& [name, limit] : container.limits) {
    if (container.requests.get(name) > limit) {
      requests[name.text()].fail(fmt::format("must not exceed its limit of {}", limit.to_string()));
    }
  }
  field["restartPolicyRules"].for_each([&](const Field& rule) {
    if (rule["action"].text() == "RestartAllContainers") spec.needed_features |= kRestartsAllContainers;
  });
  field["volumeMounts"].for_each([&](const Field& mount) {
    if (mount.is_object() && mount["bindMountOptions"].size() > 0) spec.needed_features |= kHasMountOptions;
  });
  if (!is_init || container.is_sidecar) {
    container.held = decode_held(field, statuses);
    decode_host_ports(field["ports"], spec);
  }
  return container;
}

void default_pod_level_resources(PodSpec& spec) {
  if (spec.pod_requests.empty() && spec.pod_limits.empty()) return;
  for (const auto& [name, limit] : aggregate(spec, &Container::limits)) {
    if (is_huge_pages(name) && !spec.pod_requests.contains(name) && !spec.pod_limits.contains(name)) {
      spec.pod_limits[name] = limit;
    }
  }
  if (spec.pod_limits.empty()) return;
  for (const auto& [name, request] : aggregate(spec, &Container::requests)) {
    if ((name == names::kCpu || name == names::kMemory) && !spec.pod_requests.contains(name)) {
      spec.pod_requests[name] = request;
    }
  }
  spec.pod_requests.fill_from(spec.pod_limits);
}

bool is_resize_infeasible(const Field& conditions) {
  std::optional<bool> infeasible;
  conditions.for_each([&](const Field& condition) {
    if (!infeasible && condition["type"].text() == "PodResizePending") {
      infeasible = condition["reason"].text() == "Infeasible";
    }
  });
  return infeasible.value_or(false);
}

void decode_resources(const Field& field, const Field& status, PodSpec& spec) {
  const Field containers = field["containers"];
  if (containers.size() == 0) containers.fail("must have at least one container");
  spec.host_network = field["hostNetwork"].flag();
  spec.containers = containers.list(
      [&](const Field& item) { return decode_container(item, status["containerStatuses"], false, spec); });
  spec.init_containers = field["initContainers"].list(
      [&](const Field& item) { return decode_container(item, status["initContainerStatuses"], true, spec); });
  spec.resize_infeasible = is_resize_infeasible(status["conditions"]);
  // A pod that has merely started stays equal to its pending replicas.
  for (auto* list : {&spec.containers, &spec.init_containers}) {
    for (Container& each : *list) {
      if (!spec.resize_infeasible && each.held == each.requests) each.held.reset();
    }
  }

  if (const Field pod_level = field["resources"]) {
    spec.pod_requests = decode_wanted(pod_level["requests"]);
    spec.pod_limits = decode_wanted(pod_level["limits"]);
    default_pod_level_resources(spec);
  }
  if (const Field overhead = field["overhead"]) spec.overhead = overhead.resources();
}

bool is_preempted(const Field& conditions) {
  bool found = false;
  conditions.for_each([&](const Field& each) {
    found |= each["type"].text() == "DisruptionTarget" && each["status"].text() == "True" &&
             each["reason"].text() == "PreemptionByScheduler";
  });
  return found;
}

/// A running pod that someone has written by hand, with no conditions, counts as ready.
Health decode_health(const Field& status, bool is_from_server) {
  if (status["phase"].text() == "Pending") return Health::kStarting;
  const Field conditions = status["conditions"];
  bool is_ready = !conditions && !is_from_server;
  conditions.for_each(
      [&](const Field& each) { is_ready |= each["type"].text() == "Ready" && each["status"].text() == "True"; });
  return is_ready ? Health::kReady : Health::kNotReady;
}

bool has_failing_container(const Field& status) {
  bool is_failing = false;
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    status[list].for_each([&](const Field& each) {
      const Field state = each["state"];
      const Field waiting = state["waiting"];
      const std::string_view reason = waiting["reason"].text();
      is_failing |= (!reason.empty() && reason != "ContainerCreating" && reason != "PodInitializing") ||
                    (each["restartCount"].integer(0, INT32_MAX) > 0 && !each["ready"].flag());
    });
  }
  return is_failing;
}

}  // namespace

PodSpec decode_pod_spec(const Field& spec, const Field& status) {
  PodSpec decoded;
  decode_resources(spec, status, decoded);

  if (const Field selector = spec["nodeSelector"]) decoded.node_selector = selector.labels();
  if (const Field affinity = spec["affinity"]) {
    decoded.node_affinity = decode_node_affinity(affinity["nodeAffinity"]);
    decoded.pod_affinity = decode_pod_affinity(affinity);
  }
  const Field tolerations = spec["tolerations"];
  decoded.tolerations.reserve(tolerations.size() + 2);  // Admission adds two.
  tolerations.for_each([&](const Field& item) { decoded.tolerations.push_back(decode_toleration(item)); });
  decoded.spread = decode_spread_constraints(spec["topologySpreadConstraints"]);

  if (const Symbol name = spec["schedulerName"].symbol(); !name.empty()) decoded.scheduler_name = name;
  spec["schedulingGates"].for_each([&](const Field& gate) {
    const bool is_kueues = gate["name"].text().starts_with("kueue.x-k8s.io/");
    decoded.is_gated_by_kueue_alone = is_kueues && (!decoded.gated || decoded.is_gated_by_kueue_alone);
    decoded.gated = true;
  });
  if (const Field volumes = spec["volumes"]) {
    decoded.volumes = decode_volumes(volumes);
    volumes.for_each([&](const Field& each) { decoded.has_empty_dir |= static_cast<bool>(each["emptyDir"]); });
  }
  decoded.claims = decode_pod_claims(spec["resourceClaims"]);
  if (const Field own_users = spec["hostUsers"]; own_users && !own_users.flag() && decoded.host_network)
    decoded.needed_features |= kHasUserNamespacesOnHostNetwork;

  decoded.has_deadline = static_cast<bool>(spec["activeDeadlineSeconds"]);
  decoded.priority_class = spec["priorityClassName"].symbol();
  decoded.runtime_class = spec["runtimeClassName"].symbol();
  if (const Field priority = spec["priority"]) decoded.stated_priority = priority.int32();
  if (const Field policy = spec["preemptionPolicy"]) decoded.stated_may_preempt = decode_may_preempt(policy);
  return decoded;
}

PodObject decode_pod_object(const ObjectFields& object) {
  const bool admitted = object.is_from_server();
  PodSpec spec = decode_pod_spec(object.spec, object.status);
  if (!admitted) add_default_tolerations(spec);
  PodTemplate from{.name_space = object.name_space(),
                   .labels = object.metadata["labels"].labels(),
                   .owner = object.owner(),
                   .priority = spec.stated_priority.value_or(0),
                   .may_preempt = spec.stated_may_preempt.value_or(true),
                   .gang = decode_gang_name(object.metadata, object.spec),
                   .original = object.original(object.root),
                   .mark = decode_pod_mark(object.metadata, object.spec)};
  if (!from.gang.empty()) from.gang_role = decode_gang_role(object.metadata);
  const Field annotations = object.metadata["annotations"];
  from.asks_for_topology = asks_for_topology(annotations);
  if (const Field size = annotations["kueue.x-k8s.io/pod-group-total-count"])
    from.group_size =
        static_cast<std::int32_t>(std::clamp<std::int64_t>(parse_integer(size.text()).value_or(0), 0, INT32_MAX));
  from.spec = object.context.specs.share(std::move(spec));

  const std::string_view phase = object.status["phase"].text();
  Pod pod{.name = std::string(object.name_or_prefix()),
          .pod_template = object.context.templates.share(std::move(from)),
          .node = object.spec["nodeName"].symbol(),
          .created = decode_time(object.metadata["creationTimestamp"]),
          .finished = phase == "Succeeded" || phase == "Failed",
          .terminating = static_cast<bool>(object.metadata["deletionTimestamp"]),
          .nominated = object.status["nominatedNodeName"].symbol(),
          .started = decode_time(object.status["startTime"]),
          .uid = digest_uid(object.metadata["uid"].text())};
  pod.claim_names = decode_claim_names(object.status);
  pod.has_succeeded = phase == "Succeeded";
  pod.predates_change = admitted;
  pod.preempted = pod.terminating && is_preempted(object.status["conditions"]);
  if (!pod.node.empty()) {
    pod.flavors = annotations[names::kFlavorsAnnotation].symbol();
    pod.is_mirror = static_cast<bool>(annotations["kubernetes.io/config.mirror"]);
    pod.health = decode_health(object.status, admitted);
    pod.is_failing = pod.health != Health::kReady && has_failing_container(object.status);
  }
  return {std::move(pod), object.context.origin, admitted, !object.metadata["name"]};
}

}  // namespace berth
