"""Runs the built programs, and makes small objects for them."""

import copy
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BERTH_BUILD", ROOT / "build"))
EXAMPLE = ROOT / "configs" / "example"


def run(*arguments, stdin=b"", program="berth", env=None):
    command = [BUILD / program, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=120, env={**os.environ, **(env or {})})
    return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())


def placements(*arguments, **options):
    done = run("place", "-o", "json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["placements"]


def place_objects(objects, *arguments):
    return ask("place", objects, *arguments)["placements"]


def run_on(verb, objects, *arguments):
    return run(verb, *arguments, "-f", "-", stdin="\n".join(map(json.dumps, objects)).encode())


def ask(verb, objects, *arguments):
    done = run_on(verb, objects, "-o", "json", *arguments)
    assert done.returncode in (0, 1), done.stderr
    return {**json.loads(done.stdout), "exit": done.returncode}


def by_name(answer):
    return {each["pod"].removeprefix("default/"): each for each in answer["placements"]}


def node(name, cpu="4", **labels):
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, **labels}},
        "status": {"allocatable": {"cpu": cpu, "memory": "8Gi", "pods": "110"}},
    }


def pod(name, cpu="1", **spec):
    containers = [{"name": "main", "image": "app", "resources": {"requests": {"cpu": cpu}}}]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": containers, **spec}}


def owned(name, host, cpu="1", kind="ReplicaSet", owner="web", **spec):
    """A running pod that has a controller."""
    made = pod(name, cpu, nodeName=host, **spec)
    version = "batch/v1" if kind == "Job" else "apps/v1"
    reference = {"apiVersion": version, "kind": kind, "name": owner, "uid": owner, "controller": True}
    made["metadata"].update(labels={"app": owner}, ownerReferences=[reference])
    return made


def workload(kind, name, replicas=None, cpu="1", **spec):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod("", cpu, **spec)["spec"]}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def dumped(made):
    """The object as the API server would give it."""
    made = copy.deepcopy(made)
    made["metadata"]["uid"] = made["metadata"]["name"]
    return made


def with_spec(made, **fields):
    return {**made, "spec": {**made["spec"], **fields}}


def resource(kind, name, version="v1", **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def running(kind, name, hosts, cpu="1", **spec):
    """A workload as it is in a dump, and a pod of it on each host."""
    controller = dumped(workload(kind, name, len(hosts), cpu, **spec))
    owner = "ReplicaSet" if kind == "Deployment" else kind
    return [controller, *(owned(f"{name}-{i}", host, cpu, owner, name, **spec) for i, host in enumerate(hosts))]


def nodes_of(answer, key="placements"):
    return [each["node"] for each in answer[key]]
