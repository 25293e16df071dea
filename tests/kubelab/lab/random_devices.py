"""Seeded small clusters whose pods claim devices.

kube-scheduler takes pools, slices, erring nodes and claims to free in a random order. No outcome here depends on it:

- A class first selects one driver, and of each driver's current slices only one with devices reaches a node.
- A pod that could meet two different errors is pinned to one node.
- Where a pool is incomplete, no request for all devices has a selector that errs.
- A pod names at most one claim that may be allocated already.

No slice has more than six devices, which keeps kube-scheduler's search of their permutations short.
"""

from __future__ import annotations

from . import device_objects as make
from .api import Object
from .device_objects import GPU_DRIVER
from .random_case import HOST, PRIORITIES, ZONE, Draft

THEME = "devices"
TOO_OLD = ("1.32", "1.33")

# Each is also the name of a class. GPUs and NICs are local, links serve a zone, and seats serve every node.
DRIVERS = {"gpu": GPU_DRIVER, "nic": "nic.example.com", "link": "fabric.example.com", "seat": "licence.example.com"}
ZONES = ("a", "b", "c")
ROOT = "example.com/root"  # an attribute that GPUs and NICs share
MEMORY = {"t4": "16Gi", "l4": "24G", "a100": "40960Mi", "h100": "80Gi"}
FIRMWARE = ("1.9.0", "1.10.0", "2.0.0-rc.1", "2.0.0")

_GPU, _CAPACITY = f"device.attributes['{GPU_DRIVER}']", f"device.capacity['{GPU_DRIVER}']"
_NIC = f"device.attributes['{DRIVERS['nic']}']"
SELECTORS = {
    "gpu": (
        f"{_GPU}.model == 'a100'",
        f"{_GPU}.model != 't4'",
        f"{_GPU}.model in ['l4', 'h100', 't4']",
        f"{_GPU}.model.endsWith('100')",
        f"{_GPU}.model.matches('^[a-z]4$')",
        f"{_GPU}.index % 2 == 1",
        f"{_GPU}.index >= 1 && {_GPU}.numa == 0",
        f"cel.bind(gpu, {_GPU}, gpu.numa == 1 || gpu.index < 2)",
        f"has({_GPU}.ecc) && {_GPU}.ecc",
        f"{_GPU}.?ecc.orValue(true)",
        f"{_GPU}.ecc || {_GPU}.index >= 0",  # the error of a missing key is absorbed
        f"{_CAPACITY}.memory.compareTo(quantity('24Gi')) >= 0",
        f"{_CAPACITY}.memory.isLessThan(quantity('50G'))",
        f"{_CAPACITY}.memory == quantity('40Gi')",
        f"{_GPU}.firmware.isGreaterThan(semver('1.9.5'))",
        f"{_GPU}.firmware.compareTo(semver('2.0.0')) < 0",
        f"{_GPU}.firmware.major() == 2",
        "'root' in device.attributes['example.com']",
    ),
    "nic": (f"{_NIC}.speed >= 100", f"[25, 400].exists(speed, speed == {_NIC}.speed)"),
}
# Each of these has one message, whichever GPU it errs on.
ERRING_SELECTORS = (
    f"{_GPU}.ecc == true",
    f"{_GPU}.ecc && {_GPU}.index > 0",
    f"6 / (3 - {_GPU}.index) > 2",
    f"{_GPU}.index < 2 || {_GPU}.model > 1",
    f"{_CAPACITY}.cores.isGreaterThan(quantity('50'))",
)


class _Builder(Draft):
    def __init__(self, seed: int) -> None:
        super().__init__(THEME, seed, set())
        self.features |= {name for name in ("preemption", "incomplete-pool") if self.chance(0.35)}
        self.nodes = [f"node-{index}" for index in range(self.pick(4, 6, 9, 14))]
        self.free_gpus: dict[str, list[str]] = {}
        self.shared: dict[str, int] = {}  # the claims that pods may name, and how many errors each could give

    def add_policies(self) -> None:
        self.add("v1", "Namespace", "default", {"labels": {"resource.kubernetes.io/admin-access": "true"}})
        self.objects += [make.device_class(name, driver) for name, driver in DRIVERS.items()]
        self.objects.append(make.device_class("some-gpu", GPU_DRIVER, self.pick(*SELECTORS["gpu"])))
        if "preemption" in self.features:
            for name, value in PRIORITIES.items():
                self.add("scheduling.k8s.io/v1", "PriorityClass", name, value=value)

    def add_pool(self, kind: str, name: str, reach: Object, devices: list[Object], incomplete: bool = False) -> None:
        """One slice holds the devices. An empty one may complete it, and an older generation may linger."""
        generation, parts = self.pick(1, 2, 7), [devices, []] if self.chance(0.15) else [devices]
        pool = {"name": name, "generation": generation, "resourceSliceCount": len(parts) + incomplete}
        slices = [(pool, part) for part in parts]
        if self.chance(0.25):
            older = {**pool, "generation": generation - 1, "resourceSliceCount": self.pick(1, 2)}
            slices.append((older, [{"name": f"{kind}-{index}"} for index in range(6)]))
        self.rng.shuffle(slices)
        for index, (own, part) in enumerate(slices):
            self.objects.append(make.resource_slice(f"{name}-{kind}-{index}", DRIVERS[kind], reach, own, part))

    def root(self) -> Object:
        return (
            {ROOT: self.pick({"string": "0"}, {"string": "0"}, {"string": "1"}, {"int": 1})}
            if self.chance(0.85)
            else {}
        )

    def gpu(self, index: int, model: str, firmware: str) -> Object:
        attributes = {
            self.pick("model", "model", f"{GPU_DRIVER}/model"): {"string": model},
            "index": {"int": index},
            "numa": {"int": self.pick(0, 1)},
            "firmware": {"version": firmware if self.chance(0.8) else self.pick(*FIRMWARE)},
            **({"ecc": {"bool": self.chance(0.7)}} if self.chance(0.9) else {}),
            **self.root(),
        }
        capacity = {"memory": {"value": MEMORY[model]}}
        if self.chance(0.9):
            capacity["cores"] = {"value": self.pick("40", "108")}
        return {"name": f"gpu-{index}", "attributes": attributes, "capacity": capacity}

    def add_node(self, name: str, incomplete: bool) -> None:
        labels = {HOST: name, **({ZONE: self.pick(*ZONES)} if self.chance(0.9) else {})}
        allocatable = {"cpu": self.pick("4", "8", "16"), "memory": self.pick("16Gi", "64Gi"), "pods": "110"}
        taint = {"key": "dedicated", "value": "ml", "effect": self.pick("NoSchedule", "PreferNoSchedule")}
        spec = {"taints": [taint]} if self.chance(0.25) else {}
        self.add("v1", "Node", name, {"labels": labels}, spec=spec, status={"allocatable": allocatable})
        count = self.pick(2, 4, 4, 6, 6, 6) if incomplete or self.chance(0.9) else 0
        models, firmware = self.some(list(MEMORY), 2), self.pick(*FIRMWARE)
        gpus = [self.gpu(index, self.pick(*models), firmware) for index in self.rng.sample(range(count), count)]
        self.free_gpus[name] = [each["name"] for each in gpus]
        if gpus:
            self.add_pool("gpu", name, {"nodeName": name}, gpus, incomplete)
        if self.chance(0.7):
            nics = [
                {"name": f"nic-{index}", "attributes": {"speed": {"int": self.pick(25, 100, 400)}, **self.root()}}
                for index in range(self.pick(1, 2, 4))
            ]
            self.add_pool("nic", name, {"nodeName": name}, nics)

    def add_network_pools(self) -> None:
        def plain(kind: str) -> list[Object]:
            return [{"name": f"{kind}-{index}"} for index in range(self.pick(2, 4, 6))]

        for zone in self.some(ZONES, 3):
            term = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}
            self.add_pool("link", f"zone-{zone}", {"nodeSelector": {"nodeSelectorTerms": [term]}}, plain("link"))
        self.add_pool("seat", "site", {"allNodes": True}, plain("seat"))

    def hold_gpus(self, name: str, node: str, user: str | None) -> bool:
        """Adds a claim that is allocated on the node, if that has a free GPU."""
        if not self.free_gpus[node]:
            return False
        devices, admin = self.some(self.free_gpus[node], 2), self.chance(0.15)
        if not admin:
            self.free_gpus[node] = [each for each in self.free_gpus[node] if each not in devices]
        self.objects.append(make.allocated_gpus(name, node, devices, user, admin))
        return True

    def priority(self, *classes: str) -> Object:
        if "preemption" not in self.features:
            return {}
        return {"priorityClassName": self.pick(*classes), "terminationGracePeriodSeconds": 0}

    def add_running_pods(self) -> None:
        crowded = "preemption" in self.features
        for index, second in enumerate(self.rng.sample(range(3600), len(self.nodes) * (4 if crowded else 1))):
            name, node, entries = f"running-{index}", self.pick(*self.nodes), []
            if self.chance(0.2 if crowded else 0.5) and self.hold_gpus(f"{name}-held", node, name):
                entries = [{"name": "held", "resourceClaimName": f"{name}-held"}]
                if self.chance(0.3):
                    self.shared[f"{name}-held"] = 0
            cpu = self.pick("1", "2", "3") if crowded else self.pick("250m", "1")
            spec = {**make.pod_spec(cpu, "1Gi", entries), **self.priority("idle", "low", "normal"), "nodeName": node}
            started = f"2025-01-01T00:{second // 60:02}:{second % 60:02}Z"
            self.add("v1", "Pod", name, spec=spec, status={"phase": "Running", "startTime": started})

    def demand(self, kind: str) -> Object:
        """What an exact request and an alternative have in common."""
        name = "absent" if self.chance(0.01) else "some-gpu" if kind == "gpu" and self.chance(0.15) else kind
        wants_all = self.chance(0.12)
        amount = {"allocationMode": "All"} if wants_all else self.pick({}, {}, {"count": 1}, {"count": 2})
        if kind == "gpu" and not wants_all and self.chance(0.12):
            amount = {"count": self.pick(3, 4)}
        expressions = self.some(SELECTORS[kind], self.pick(1, 1, 2)) if kind in SELECTORS and self.chance(0.5) else []
        if kind == "gpu" and self.chance(0.1) and not (wants_all and "incomplete-pool" in self.features):
            expressions.insert(self.rng.randint(0, len(expressions)), self.pick(*ERRING_SELECTORS))
        return {"deviceClassName": name, **amount, **make.selectors(expressions)}

    def request(self, name: str, kind: str) -> Object:
        if self.chance(0.25):
            kinds = [kind if self.chance(0.85) else "nic" for _ in range(self.pick(2, 2, 3))]
            options = [{"name": f"option-{index}", **self.demand(each)} for index, each in enumerate(kinds)]
            return {"name": name, "firstAvailable": options}
        return {"name": name, "exactly": {**self.demand(kind), **({"adminAccess": True} if self.chance(0.1) else {})}}

    def constraint(self, requests: list[Object], kinds: list[str]) -> Object:
        attribute = self.pick(ROOT, *(f"{GPU_DRIVER}/{name}" for name in ("numa", "numa", "model", "firmware")))
        bearers = ("gpu", "nic") if attribute == ROOT else ("gpu",)
        names = [
            f"{request['name']}/option-0" if "firstAvailable" in request and self.chance(0.3) else request["name"]
            for request, kind in zip(requests, kinds, strict=True)
            if kind in bearers
        ]
        listed = names and self.chance(0.4 if len(names) == len(requests) else 0.9)
        return {"matchAttribute": attribute, **({"requests": names} if listed else {})}

    def devices(self) -> tuple[Object, int]:
        """The `devices` of a claim, and a bound on the number of different errors that it could give."""
        kinds = [self.pick("gpu", "gpu", "gpu", "gpu", "nic", "link", "seat")]
        if self.chance(0.35):
            kinds.append(self.pick("gpu", "gpu", "nic", "nic", "link", "seat"))
        requests = [self.request(f"{kind}-{index}", kind) for index, kind in enumerate(kinds)]
        devices: Object = {"requests": requests}
        if "gpu" in kinds and self.chance(0.35):
            devices["constraints"] = [self.constraint(requests, kinds) for _ in range(self.pick(1, 1, 1, 2))]
        errors = 0
        for demand in (each for request in requests for each in request.get("firstAvailable") or [request["exactly"]]):
            errors += sum(each["cel"]["expression"] in ERRING_SELECTORS for each in demand.get("selectors", []))
            if demand.get("allocationMode") == "All":
                # A broken constraint's message names the device, so it differs from node to node.
                errors += len(self.nodes) if "constraints" in devices else "incomplete-pool" in self.features
        return devices, errors

    def add_shared_claims(self) -> None:
        for name in (f"shared-{index}" for index in range(self.pick(2, 3, 4))):
            if self.chance(0.4) and self.hold_gpus(name, self.pick(*self.nodes), user=None):
                self.shared[name] = 0
            else:
                devices, self.shared[name] = self.devices()
                self.objects.append(make.claim(name, devices))

    def add_pending_workload(self, name: str) -> None:
        entries: list[Object] = []
        errors = 0
        for index in range(self.pick(0, 1, 1, 1, 1, 1, 2)):
            devices, own_errors = self.devices()
            errors += own_errors
            self.objects.append(make.template(f"{name}-template-{index}", devices))
            entries.append({"name": f"own-{index}", "resourceClaimTemplateName": f"{name}-template-{index}"})
        if self.chance(0.15 if entries else 0.8):
            shared = self.pick(*self.shared)
            errors += self.shared[shared]
            entries.insert(self.rng.randint(0, len(entries)), {"name": "shared", "resourceClaimName": shared})
        cpu = self.pick("500m", "2", "3") if "preemption" in self.features else self.pick("100m", "500m", "1500m")
        spec = {**make.pod_spec(cpu, self.pick("256Mi", "2Gi"), entries), **self.priority("low", "normal", "high")}
        if self.chance(0.5):
            spec["tolerations"] = [{"key": "dedicated", "operator": "Exists"}]
        if errors > 1:
            spec["nodeSelector"] = {HOST: self.pick(*self.nodes)}
        elif self.chance(0.12):
            spec["nodeSelector"] = {ZONE: self.pick(*ZONES)}
        if (kind := self.pick("Pod", "Deployment", "Job")) == "Pod":
            self.add("v1", kind, name, spec=spec)
        else:
            self.objects.append(make.controller(kind, name, self.pick(1, 2, 3), spec))


def generate(seed: int) -> list[Object]:
    """The manifests of one case, for the default scheduler configuration."""
    builder = _Builder(seed)
    builder.add_policies()
    for index, name in enumerate(builder.rng.sample(builder.nodes, len(builder.nodes))):
        builder.add_node(name, incomplete=index == 0 and "incomplete-pool" in builder.features)
    builder.add_network_pools()
    builder.add_running_pods()
    builder.add_shared_claims()
    for index in range(8 + len(builder.nodes)):
        builder.add_pending_workload(f"work-{index}")
    return builder.objects
