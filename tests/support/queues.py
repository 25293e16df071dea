"""Kueue's objects, and the Jobs that go through them."""

import datetime

import command

VERSION = "kueue.x-k8s.io/v1beta2"
GPU = "nvidia.com/gpu"
QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
LIMIT_LABEL = "kueue.x-k8s.io/max-exec-time-seconds"
RECLAIM = {"preemption": {"reclaimWithinCohort": "Any"}}
LOWER = {"preemption": {"withinClusterQueue": "LowerPriority"}}
STRICT = {"queueingStrategy": "StrictFIFO"}


def at(seconds):
    return f"{datetime.datetime(2026, 1, 1) + datetime.timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S}Z"


def kueue(kind, name, namespace=None, **spec):
    made = command.resource(kind, name, VERSION, spec=spec)
    if namespace:
        made["metadata"]["namespace"] = namespace
    return made


def fair_sharing(*strategies):
    sharing = {"preemptionStrategies": list(strategies)}
    return {"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration", "fairSharing": sharing}


def priority_class(value):
    return command.resource("WorkloadPriorityClass", f"p{value}", VERSION, value=value)


def resource_groups(groups):
    """Each group maps a flavor and a resource to a quota, or to [quota, borrowingLimit, lendingLimit]."""

    def quota(name, amounts):
        amounts = amounts if isinstance(amounts, list) else [amounts]
        stated = zip(("nominalQuota", "borrowingLimit", "lendingLimit"), amounts, strict=False)
        return {"name": name, **{key: amount for key, amount in stated if amount is not None}}

    return [
        {
            "coveredResources": list(next(iter(group.values()))),
            "flavors": [
                {"name": flavor, "resources": [quota(*each) for each in resources.items()]}
                for flavor, resources in group.items()
            ],
        }
        for group in groups
    ]


def queue(name, gpus, cohort=None, **spec):
    """A ClusterQueue, with its LocalQueue and its flavors. `gpus` is one quota, or one for each flavor."""
    by_flavor = gpus if isinstance(gpus, dict) else {"any": gpus}
    groups = resource_groups([{flavor: {GPU: quota} for flavor, quota in by_flavor.items()}])
    spec = {"namespaceSelector": {}, "resourceGroups": groups, **({"cohortName": cohort} if cohort else {}), **spec}
    flavors = [] if isinstance(gpus, dict) else [kueue("ResourceFlavor", "any")]
    return [*flavors, kueue("ClusterQueue", name, **spec), kueue("LocalQueue", name, "default", clusterQueue=name)]


def gpu_node(name, gpus=8, **labels):
    made = command.node(name, "64", **labels)
    made["status"]["allocatable"].update({GPU: str(gpus), "memory": "512Gi", "pods": "500"})
    return made


def pod_spec(requests, **spec):
    resources = {"requests": requests, "limits": requests}
    return {"containers": [{"name": "main", "image": "app", "resources": resources}], "restartPolicy": "Never", **spec}


def job(name, queue_name, gpus, pods=1, priority=None, limit=None, created=None, **spec):
    """`gpus` are for each pod."""
    labels = {QUEUE_LABEL: queue_name} if queue_name else {}
    if priority is not None:
        labels["kueue.x-k8s.io/priority-class"] = f"p{priority}"
    if limit is not None:
        labels[LIMIT_LABEL] = str(limit)
    template = {"spec": pod_spec(gpus if isinstance(gpus, dict) else {GPU: gpus}, **spec)}
    made = command.resource("Job", name, "batch/v1", spec={"parallelism": pods, "template": template})
    made["metadata"]["labels"] = labels
    if created is not None:
        made["metadata"]["creationTimestamp"] = at(created)
    return made


def pods_of(made, hosts, started=0, flavors=None):
    """A Job's pods, as they are in a dump."""
    name = made["metadata"]["name"]
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": name, "uid": name, "controller": True}
    return [
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "name": f"{name}-{index}",
                "namespace": made["metadata"].get("namespace"),
                "uid": f"{name}-{index}",
                "ownerReferences": [owner],
                "annotations": {"berth/flavors": flavors} if flavors else {},
            },
            "spec": {**made["spec"]["template"]["spec"], "nodeName": host},
            "status": {"phase": "Running", "startTime": at(started)},
        }
        for index, host in enumerate(hosts)
    ]


def running_job(name, queue_name, gpus, hosts, started=0, flavors=None, **options):
    made = command.dumped(job(name, queue_name, gpus, len(hosts), **options))
    return [made, *pods_of(made, hosts, started, flavors)]


def admitted_workload(name, cluster_queue, usage, flavors, namespace="default", admitted=0, evicted=False, **spec):
    """What Kueue records of the Job of that name."""
    made = kueue("Workload", f"job-{name}", namespace, queueName=cluster_queue, **spec)
    made["metadata"]["ownerReferences"] = [{"apiVersion": "batch/v1", "kind": "Job", "name": name}]
    types = ["QuotaReserved", *(["Evicted"] if evicted else [])]
    assignment = {"name": "main", "flavors": flavors, "resourceUsage": usage}
    made["status"] = {
        "admission": {"clusterQueue": cluster_queue, "podSetAssignments": [assignment]},
        "conditions": [{"type": each, "status": "True", "lastTransitionTime": at(admitted)} for each in types],
    }
    return made


def workload_of(pod_name):
    return pod_name.split("/")[-1].rsplit("-", 1)[0]


def started(answer, key="placements"):
    """The nodes of each workload that gets some, in the order of admission."""
    nodes = {}
    for each in answer[key]:
        if each["node"]:
            nodes.setdefault(workload_of(each["pod"]), []).append(each["node"])
    return nodes


def victims(answer, key="placements"):
    """By preemptor, the workloads that it evicts."""
    return {
        workload_of(each["pod"]): sorted({workload_of(victim) for victim in each["victims"]})
        for each in answer[key]
        if "victims" in each
    }
