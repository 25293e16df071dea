"""Small objects for tests of the plans that move pods."""

import copy

from command import resource

GANG_LABEL = "scheduling.x-k8s.io/pod-group"


def annotated(made, annotations):
    return {**made, "metadata": {**made["metadata"], "annotations": annotations}}


def budget(app, **spec):
    return resource("PodDisruptionBudget", app, "policy/v1", spec={"selector": {"matchLabels": {"app": app}}, **spec})


def gang(name, minimum, *members):
    joined = copy.deepcopy(members)
    for each in joined:
        each["metadata"].setdefault("labels", {})[GANG_LABEL] = name
    return [resource("PodGroup", name, "scheduling.x-k8s.io/v1alpha1", spec={"minMember": minimum}), *joined]


def avoiding(app, key="kubernetes.io/hostname"):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}
    return {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}


def claim_on(name, key, value):
    """A bound claim, and its volume, which only nodes with that label reach."""
    common = {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}
    term = {"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}
    volume = {"capacity": {"storage": "1Gi"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
    claim = {"volumeName": name, "resources": {"requests": {"storage": "1Gi"}}}
    return [
        resource("PersistentVolume", name, spec={**common, **volume}),
        resource("PersistentVolumeClaim", name, spec={**common, **claim}),
    ]


def mounting(claim):
    return {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]}


def moves(answer):
    return [
        (each["pod"].removeprefix("default/"), each["from"], each["node"])
        for each in answer["placements"]
        if "from" in each
    ]
