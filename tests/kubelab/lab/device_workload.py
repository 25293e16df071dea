"""A large GPU cluster whose pods claim their devices."""

from __future__ import annotations

import random
import uuid
from collections.abc import Iterator

from . import device_objects as make
from .api import Object
from .device_objects import GPU_DRIVER
from .random_case import HOST, ZONE

GPUS_PER_NODE, GPUS_PER_NUMA_NODE = 8, 4
PENDING_PER_NODE = 3
SIZES = (1, 2, 4, 8)
MEMORY = {"l4": "24Gi", "a100": "40Gi", "h100": "80Gi", "h200": "141Gi"}
# The sizes of the claims that a node's running pods hold, and how common each case is: a fifth of all GPUs.
HELD = {(): 60, (1, 1): 10, (2, 1): 8, (4,): 10, (4, 2): 6, (8,): 5, (1,): 1}
# The weights of SIZES up to each share of the queue. Spreading soon leaves no node empty, so large claims come early.
SIZE_WEIGHTS = {0.15: (50, 25, 15, 10), 0.5: (60, 27, 13, 0), 1.0: (75, 25, 0, 0)}

_MODEL, _MEMORY = f"device.attributes['{GPU_DRIVER}'].model", f"device.capacity['{GPU_DRIVER}'].memory"


def _templates(size: int) -> dict[str, Object]:
    """The `devices` of each template that asks for `size` GPUs, by the template's name."""
    alike = f"{GPU_DRIVER}/{'numa' if size <= GPUS_PER_NUMA_NODE else 'model'}"
    return {
        f"any-{size}": make.gpus(size),
        f"large-{size}": make.gpus(size, class_name="large-gpu"),
        f"memory-{size}": make.gpus(size, f"{_MEMORY}.compareTo(quantity('40Gi')) >= 0"),
        f"alike-{size}": {**make.gpus(size), "constraints": [{"matchAttribute": alike}]},
        **{f"{model}-{size}": make.gpus(size, f"{_MODEL} == '{model}'") for model in MEMORY},
    }


def _pod_spec(size: int, template: str) -> Object:
    return make.pod_spec(str(8 * size), f"{64 * size}Gi", [{"name": "gpus", "resourceClaimTemplateName": template}])


def _node(rng: random.Random, index: int) -> Iterator[Object]:
    """A node, its slice, and its running pods with their claims."""
    name, model = f"node-{index:06}", rng.choice(list(MEMORY))
    yield {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOST: name, ZONE: f"zone-{'abc'[index // 40 % 3]}"}},
        "status": {"allocatable": {"cpu": "95890m", "memory": "744Gi", "pods": "110"}},
    }
    devices: list[Object] = [
        {
            "name": f"gpu-{slot}",
            "attributes": {
                "model": {"string": model},
                "uuid": {"string": f"GPU-{uuid.UUID(int=rng.getrandbits(128))}"},
                "index": {"int": slot},
                "numa": {"int": slot // GPUS_PER_NUMA_NODE},
            },
            "capacity": {"memory": {"value": MEMORY[model]}},
        }
        for slot in range(GPUS_PER_NODE)
    ]
    pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
    yield make.resource_slice(f"{name}-gpus", GPU_DRIVER, {"nodeName": name}, pool, devices)
    free = [device["name"] for device in rng.sample(devices, len(devices))]
    for number, size in enumerate(rng.choices(list(HELD), list(HELD.values()))[0]):
        pod = f"old-{index}-{number}"
        claim = make.allocated_gpus(f"{pod}-gpus", name, sorted(free.pop() for _ in range(size)), pod)
        owner = {"apiVersion": "v1", "kind": "Pod", "name": pod, "uid": pod, "controller": True}
        claim["metadata"]["ownerReferences"] = [owner]
        yield claim
        yield {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": pod, "uid": pod},
            "spec": {**_pod_spec(size, f"any-{size}"), "nodeName": name},
            "status": {
                "phase": "Running",
                "resourceClaimStatuses": [{"name": "gpus", "resourceClaimName": f"{pod}-gpus"}],
            },
        }


def _pending(rng: random.Random, count: int) -> Iterator[Object]:
    made = number = 0
    while made < count:
        weights = next(weights for share, weights in SIZE_WEIGHTS.items() if made < share * count)
        size = rng.choices(SIZES, weights)[0]
        template = f"any-{size}" if rng.random() < 0.4 else rng.choice([*_templates(size), f"alike-{size}"])
        replicas = min(rng.choice([1, 2, 4, 8, 16, 32, 64, 128]), count // 50 + 1, count - made)
        yield make.controller(rng.choice(["ReplicaSet", "Job"]), f"new-{number}", replicas, _pod_spec(size, template))
        made, number = made + replicas, number + 1


def generate(rng: random.Random, nodes: int, pending: int) -> Iterator[Object]:
    yield make.device_class("gpu", GPU_DRIVER)
    yield make.device_class("large-gpu", GPU_DRIVER, f"{_MEMORY}.compareTo(quantity('80Gi')) >= 0")
    yield from (make.template(name, devices) for size in SIZES for name, devices in _templates(size).items())
    for index in range(nodes):
        yield from _node(rng, index)
    yield from _pending(rng, min(pending, PENDING_PER_NODE * nodes))
