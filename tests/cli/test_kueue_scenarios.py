"""Kueue's own answers, on nodes so large that only quota decides."""

import itertools
import re

import pytest
import yaml

import queues
from command import ROOT, ask, dumped, node, resource
from queues import kueue

SCENARIOS = [
    pytest.param(scenario, id=f"{path.stem}-{number}")
    for path in sorted((ROOT / "tests/queues/scenarios").glob("*.yaml"))
    for number, scenario in enumerate(yaml.safe_load(path.read_text()))
]
PLENTY = {"cpu": "100000", "memory": "100Ti", "pods": "1000"}


def flavors_of(scenario):
    holders = [*scenario["queues"].values(), *scenario.get("cohorts", {}).values()]
    names = {flavor for holder in holders for group in holder.get("quota", []) for flavor in group}
    return {name: scenario.get("flavors", {}).get(name, {}) for name in sorted(names)}


def nodes_of(scenario):
    """One for each combination of the flavors' labels, with the labels that only pods ask for."""
    labelled = [each["nodeLabels"] for each in flavors_of(scenario).values() if "nodeLabels" in each]
    extended = {name: "100000" for name in re.findall(r"[\w.]+\.\w+/[\w-]+", str(scenario["queues"]))}
    for index, (first, second) in enumerate(itertools.product([{}, *labelled], repeat=2)):
        made = node(f"n{index}", ignored1="foo", ignored2="bar", **{**first, **second})
        made["status"]["allocatable"] = {**PLENTY, **extended}
        yield made


def spec_of(holder):
    spec = {key: value for key, value in holder.items() if key not in ("quota", "weight")}
    weight = {"fairSharing": {"weight": str(holder["weight"])}} if "weight" in holder else {}
    return {**spec, **weight, "resourceGroups": queues.resource_groups(holder.get("quota", []))}


def job_of(each):
    rules = {key: each[key] for key in ("nodeSelector", "affinity", "tolerations") if key in each}
    sets = each.get("podSets", [each])
    jobs = [
        queues.job(each["name"], each["queue"], one["requests"], one.get("pods", 1), each.get("priority", 0), **rules)
        for one in sets
    ]
    made = jobs[0]
    if len(jobs) > 1:
        parts = [{"name": f"set{index}", "template": {"spec": one["spec"]}} for index, one in enumerate(jobs)]
        made = {**made, "apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "spec": {"replicatedJobs": parts}}
    made["metadata"].update(namespace=each.get("namespace"), creationTimestamp=queues.at(each.get("created", 0)))
    return made


def running_objects(each, scenario):
    made, pods = dumped(job_of(each)), each.get("pods", 1)
    groups = scenario["queues"][each["queue"]]["quota"]
    first = {name: next(iter(group)) for group in groups for name in next(iter(group.values()))}
    requests = {**each["requests"], **({"pods": 1} if "pods" in first else {})}
    usage = {
        name: re.sub(r"\d+", lambda digits: str(int(digits[0]) * pods), str(one)) for name, one in requests.items()
    }
    flavors = {name: each.get("flavors", first)[name] for name in usage}
    options = {"priority": each.get("priority", 0), "evicted": each.get("evicted", False)}
    record = queues.admitted_workload(
        each["name"], each["queue"], usage, flavors, each.get("namespace"), each.get("admitted", 0), **options
    )
    record["metadata"]["creationTimestamp"] = made["metadata"]["creationTimestamp"]
    return [made, record, *queues.pods_of(made, ["n0"] * pods)]


def objects_of(scenario):
    workloads = [*scenario.get("running", []), *scenario["pending"]]
    yield from nodes_of(scenario)
    if "fairSharing" in scenario:
        yield queues.fair_sharing(*scenario["fairSharing"])
    for name, labels in scenario.get("namespaces", {}).items():
        yield {**resource("Namespace", name), "metadata": {"name": name, "labels": labels}}
    yield from (kueue("ResourceFlavor", name, **spec) for name, spec in flavors_of(scenario).items())
    yield from (kueue("Cohort", name, **spec_of(each)) for name, each in scenario.get("cohorts", {}).items())
    for name, each in scenario["queues"].items():
        yield kueue("ClusterQueue", name, **{"namespaceSelector": {}, **spec_of(each)})
    for each in workloads:
        yield kueue("LocalQueue", each["queue"], each.get("namespace"), clusterQueue=each["queue"])
        yield queues.priority_class(each.get("priority", 0))
    for each in sorted(scenario.get("running", []), key=lambda each: each.get("uid", each["name"])):
        yield from running_objects(each, scenario)
    yield from map(job_of, scenario["pending"])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_berth_answers_as_kueue_does(scenario):
    answer = ask("place", objects_of(scenario))
    for each in answer["placements"]:
        each["pod"] = re.sub(r"-set\d", "", each["pod"])
    assert set(queues.started(answer)) == set(scenario["admitted"]), scenario["what"]
    assert {queues.workload_of(each["pod"]) for each in answer["placements"] if not each["node"]} == set(
        scenario["waiting"]
    )
    expected = {name: sorted(victims) for name, victims in scenario.get("victims", {}).items()}
    assert queues.victims(answer) == expected, scenario["what"]
    for each in answer["placements"]:
        if flavors := scenario["admitted"].get(queues.workload_of(each["pod"])):
            assert set(each["flavors"]) == set(flavors.values()), scenario["what"]
