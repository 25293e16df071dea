"""Seeded changes and drains on clusters so nearly full that about half of them stick."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass, replace

from .api import Object
from .random_case import ZONE
from .random_policies import DEFAULT_REQUEST, RandomPolicies
from .scenario import POOL_LABEL, Scenario, Template, Workload, node_manifest, resources

# A seed's theme is the one at its remainder. A theme makes one feature certain and leaves the others to chance.
THEMES = (
    *("rolling", "rolling", "recreate", "paused", "scale", "spread", "statefulset", "statefulset", "daemonset"),
    *("daemonset", "new-daemonset", "quota", "quota", "limit-range", "preemption", "two-at-once", "unhealthy"),
    *("unhealthy", "drain", "drain-statefulset", "drain-job", "drain-budget", "drain-quota", "drain-preemption"),
)
_KINDS_BY_THEME = {
    **dict.fromkeys(("rolling", "recreate", "paused", "drain"), ["Deployment"]),
    **dict.fromkeys(("statefulset", "drain-statefulset"), ["StatefulSet"]),
    **dict.fromkeys(("daemonset", "new-daemonset"), ["DaemonSet"]),
    **dict.fromkeys(("quota", "limit-range", "unhealthy"), ["Deployment"] * 4 + ["StatefulSet"] * 2 + ["DaemonSet"]),
    "drain-job": ["Job"],
}
# No name is a prefix of another, so a pod's name tells its workload.
_NAMES = {
    "Deployment": ["web", "api", "shop", "mail"],
    "StatefulSet": ["db", "queue", "store", "index"],
    "DaemonSet": ["agent", "logs", "probe", "proxy"],
    "Job": ["train", "report", "etl", "render"],
}
_SIZES = [200, 400, 400, 600, 1000]
_NO_SUCH_POOL = "retired"


@dataclass
class _Node:
    name: str
    zone: str
    pool: str
    tainted: bool
    used: int = 0


class _Builder:
    def __init__(self, seed: int) -> None:
        self.theme = THEMES[seed % len(THEMES)]
        self.rng = random.Random(f"scenario-{seed}")
        self.scenario = Scenario(f"{self.theme}-{seed}")
        self.drains = self.theme.startswith("drain")
        self.scarce = self.rng.choice(["cpu", "cpu", "cpu", "memory"])
        self.has_limit_range = self.theme == "limit-range" or self.chance(0.3 if self.theme == "drain-quota" else 0.05)
        self.limit_range_is_older = self.has_limit_range and self.chance(0.6)
        self.has_priorities = self.theme.endswith(("preemption", "new-daemonset")) or self.chance(0.12)
        self.nodes = self.make_nodes()
        self.workloads: list[Workload] = []  # as they are in the dump; the first is the scenario's subject
        self.pods: list[Template] = []
        self.ports_in_use: set[tuple[str, int]] = set()
        self.subject_lacks_room = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one_list(self, *lists: list[float]) -> list[float]:
        return self.rng.choice(lists)

    def build(self) -> Scenario:
        kind = self.rng.choice(_KINDS_BY_THEME.get(self.theme, ["Deployment", "Deployment", "StatefulSet"]))
        subject = self.make_workload(kind, is_subject=True)
        if self.theme != "new-daemonset":
            self.add_subject(subject)
        for _ in range(self.rng.choice([1, 2, 2] if self.has_priorities else [1, 1, 2])):
            kinds = ["Deployment"] * 4 + ["StatefulSet"] * 2 + ["DaemonSet"]
            if self.drains or (self.has_priorities and self.theme != "two-at-once"):
                kinds.append("Job")
            self.add(self.seat(self.make_workload(self.rng.choice(kinds), is_subject=False)))
        if self.drains:
            self.choose_drained_nodes()
        elif self.theme == "new-daemonset":
            self.scenario.change.append(subject.manifest(self.scenario.name))
        else:
            self.change_workloads()
        self.size_nodes(self.request(subject.template) or DEFAULT_REQUEST)
        self.add_policies(subject)
        return self.scenario

    # The cluster as it starts.

    def make_nodes(self) -> list[_Node]:
        count = self.rng.choice([2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 6, 8]) + (self.drains or self.theme == "daemonset")
        zones = self.rng.choice(["ab", "abc"])
        nodes = [
            _Node(f"{self.scenario.name}-n{index}", zones[index % len(zones)], self.rng.choice("xxy"), tainted=False)
            for index in range(min(count, 8))
        ]
        nodes[0].pool = "x"
        nodes[-1].tainted = len(nodes) > 2 and self.chance(0.7 if self.theme.endswith("daemonset") else 0.1)
        return nodes

    def make_workload(self, kind: str, is_subject: bool) -> Workload:
        name = _NAMES[kind][0 if is_subject else len(self.workloads) + 1]
        replicas = (
            self.rng.randint(1, 3) if kind == "Job" or not is_subject else self.rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5])
        )
        if self.theme == "new-daemonset":
            replicas = min(len(self.nodes), 4) if kind != "Job" else 1
        if self.theme == "drain-statefulset" and is_subject:
            replicas = max(replicas, 3)
        settings = {
            "Deployment": self.deployment_settings,
            "StatefulSet": lambda: self.stateful_set_settings(replicas),
            "DaemonSet": self.daemon_set_settings,
            "Job": self.job_settings,
        }[kind]()
        return Workload(kind, name, replicas, self.make_template(kind, is_subject), settings)

    def make_template(self, kind: str, is_subject: bool) -> Template:
        replicated = kind in ("Deployment", "StatefulSet")
        states_nothing = self.chance(0.4 if self.has_limit_range else 0.12 if "quota" in self.theme else 0.02)
        return Template(
            size=0 if states_nothing else self.rng.choice(_SIZES),
            scarce=self.scarce,
            limited=self.chance(0.6 if "quota" in self.theme else 0.25),
            host_port=self.rng.choice([9000, 9000, 9100]) if self.chance(0.2 if kind == "DaemonSet" else 0.1) else 0,
            one_per_host=replicated and self.chance(0.18),
            spread_over_zones=replicated and self.chance(0.85 if self.theme == "spread" and is_subject else 0.1),
            spread_each_revision=self.chance(0.5),
            priority_class=self.choose_priority(is_subject),
            pool="x" if self.chance(0.3 if kind == "DaemonSet" else 0.08) else "",
            tolerant=self.chance(0.4 if kind == "DaemonSet" else 0.1),
        )

    def choose_priority(self, is_subject: bool) -> str:
        if not self.has_priorities:
            return ""
        return self.rng.choice(["high", "high", "high", "normal"] if is_subject else ["", "low", "low", "normal"])

    def deployment_settings(self) -> Object:
        if self.theme == "recreate" or self.chance(0.08):
            return {"strategy": {"type": "Recreate"}}
        if self.chance(0.3):
            return {}
        pairs = [(1, 0), (1, 0), (0, 1), (0, 1), (1, 1), (2, 0), (0, 2), ("50%", 0), ("100%", 0), (0, "50%")]
        surge, unavailable = self.rng.choice([*pairs, ("10%", "10%"), ("34%", "34%"), (0, "10%"), (1, "100%")])
        limits = {"maxSurge": surge, "maxUnavailable": unavailable}
        return {"strategy": {"type": "RollingUpdate", "rollingUpdate": limits}}

    def stateful_set_settings(self, replicas: int) -> Object:
        settings: Object = {"podManagementPolicy": self.rng.choice(["OrderedReady", "OrderedReady", "Parallel"])}
        if self.chance(0.4):
            partitioned = self.partitioned(replicas)
            settings["updateStrategy"] = self.rng.choice([partitioned, partitioned, {"type": "OnDelete"}])
        return settings

    def partitioned(self, replicas: int) -> Object:
        partition = replicas if self.chance(0.1) else self.rng.randint(1, max(1, replicas - 1))
        return {"type": "RollingUpdate", "rollingUpdate": {"partition": partition}}

    def daemon_set_settings(self) -> Object:
        if self.chance(0.25):
            return {}
        if self.chance(0.15):
            return {"updateStrategy": {"type": "OnDelete"}}
        surge, unavailable = self.rng.choice([(0, 1), (0, 2), (0, "50%"), (0, "100%"), (1, 0), (2, 0), ("50%", 0)])
        limits = {"maxSurge": surge, "maxUnavailable": unavailable}
        return {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": limits}}

    def job_settings(self) -> Object:
        settings: Object = {"completions": 10}
        if self.chance(0.8):
            settings["backoffLimit"] = self.rng.choice([0, 0, 1, 2])
        if self.chance(0.35):
            rule = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}
            settings["podFailurePolicy"] = {"rules": [rule]}
        return settings

    def request(self, template: Template) -> int:
        return template.size or (DEFAULT_REQUEST if self.limit_range_is_older else 0)

    def admits(self, node: _Node, template: Template) -> bool:
        port_is_free = not template.host_port or (node.name, template.host_port) not in self.ports_in_use
        return port_is_free and template.pool in ("", node.pool) and (template.tolerant or not node.tainted)

    def next_seat(self, workload: Workload, taken: list[_Node]) -> _Node | None:
        template = workload.template
        nodes = [node for node in self.nodes if self.admits(node, template)]
        if template.one_per_host or workload.kind == "DaemonSet":
            nodes = [node for node in nodes if node not in taken]
        if template.spread_over_zones and nodes:
            counts = Counter(node.zone for node in taken)
            least = min(counts[node.zone] for node in self.nodes if template.pool in ("", node.pool))
            nodes = [node for node in nodes if counts[node.zone] == least]
        return min(self.rng.sample(nodes, min(2, len(nodes))), key=lambda node: node.used, default=None)

    def seat(self, workload: Workload) -> Workload:
        """Finds a node for each pod. Returns the workload with no more replicas than its rules let run."""
        if workload.kind == "DaemonSet" and any(port == workload.template.host_port for _, port in self.ports_in_use):
            workload = _with(workload, host_port=0)
        taken: list[_Node] = []
        while workload.kind == "DaemonSet" or len(taken) < workload.replicas:
            if not (node := self.next_seat(workload, taken)):
                break
            taken.append(node)
            node.used += self.request(workload.template)
            if workload.template.host_port:
                self.ports_in_use.add((node.name, workload.template.host_port))
            self.pods.append(workload.template)
        self.scenario.seats[workload.name] = [node.name for node in taken]
        return replace(workload, replicas=len(taken))

    def add(self, workload: Workload) -> None:
        self.workloads.append(workload)
        self.scenario.workloads.append(workload.manifest(self.scenario.name))

    def add_subject(self, subject: Workload) -> None:
        """Adds the workload that the scenario is about, perhaps ailing or halfway through a rollout."""
        ailment = ""
        if self.theme == "unhealthy" or (
            not self.drains and self.theme not in ("paused", "scale") and self.chance(0.1)
        ):
            ailment = self.rng.choice(["unready", "unready", "short", "homeless", "stuck"])
        elif self.drains and self.chance(0.3 if self.theme in ("drain-statefulset", "drain-budget") else 0.05):
            ailment = "unready"
        # A pending pod with a priority would preempt before the dump, and a DaemonSet is never short of nodes.
        if ailment in ("short", "homeless") and (self.has_priorities or subject.kind == "DaemonSet"):
            ailment = "unready"
        if ailment == "stuck" and subject.kind == "DaemonSet":
            ailment = "unready"

        subject = self.seat(_with(subject, pool=_NO_SUCH_POOL) if ailment == "homeless" else subject)
        if ailment == "homeless":
            subject = replace(subject, replicas=self.rng.randint(1, 3))
        elif ailment == "short" and self.request(subject.template):
            self.subject_lacks_room = True
            self.pods.append(subject.template)
            subject = replace(subject, replicas=subject.replicas + 1)
        self.add(subject)
        if ailment == "unready":
            self.scenario.unready_seats[subject.name] = self.rng.randrange(subject.replicas)
        if ailment == "stuck":
            self.scenario.stuck_earlier.append(subject.name)
            self.change_earlier(_with(subject, pool=_NO_SUCH_POOL))
        elif self.drains and self.chance(0.5 if self.theme == "drain-statefulset" else 0.15):
            self.hold_a_newer_template(subject)

    def hold_a_newer_template(self, subject: Workload) -> None:
        newer = _with(subject, version=2, size=subject.template.size * self.rng.choice([1, 2, 2, 3]))
        if subject.kind == "Deployment":
            self.change_earlier(replace(newer, settings={**newer.settings, "paused": True}))
        elif subject.kind == "StatefulSet":
            strategy: Object = {"type": "OnDelete"}
            if self.chance(0.5):
                strategy = self.partitioned(subject.replicas)
                for seat in self.scenario.seats[subject.name][strategy["rollingUpdate"]["partition"] :]:
                    node = next(node for node in self.nodes if node.name == seat)
                    node.used += newer.template.size - subject.template.size
            self.change_earlier(replace(newer, settings={**newer.settings, "updateStrategy": strategy}))

    def change_earlier(self, subject: Workload) -> None:
        self.workloads[0] = subject
        self.scenario.earlier_change.append(subject.manifest(self.scenario.name))

    def size_nodes(self, unit: int) -> None:
        """Gives each node what its pods use, and a little room counted in the subject's pods."""
        choices = self.one_list([0, 0, 0.5], [0, 0.5, 0.5, 1], [0, 0.5, 1, 2], [1, 1, 2, 3])
        if self.drains:
            choices = self.one_list([0, 0.5, 1, 2], [1, 1, 2, 3], [2, 3, 4])
        if self.theme.endswith("preemption"):
            choices = [0, 0, 0.5, 0.5, 1.5]
        if self.theme.endswith(("quota", "limit-range", "budget", "job")):
            choices = self.one_list([0, 1, 2, 3], [3, 4, 6], [3, 4, 6])
        if self.subject_lacks_room:
            choices = [0, 0.5]
        for index, node in enumerate(self.nodes):
            # Sizes are multiples of 100, so the last terms change no fit. They make equal scores rare.
            room = node.used + int(unit * self.rng.choice(choices)) + 10 * (index + 1)
            allocatable = resources(self.scarce, room, of_the_other=2000 + 700 * index)
            labels = {ZONE: node.zone, POOL_LABEL: node.pool}
            manifest = node_manifest(self.scenario.name, node.name, labels, allocatable, node.tainted)
            self.scenario.surroundings.append(manifest)

    def add_policies(self, subject: Workload) -> None:
        policies = RandomPolicies(self.rng, self.scenario.name, self.scarce)
        if self.has_limit_range:
            # One that is older than the pods has to admit them all, or they could not start where they are put.
            objects = self.scenario.surroundings if self.limit_range_is_older else self.scenario.policies
            templates = [*self.pods, *(each.template for each in self.workloads)]
            objects.append(policies.limit_range(must_admit=templates if self.limit_range_is_older else None))
        if self.theme.endswith("quota") or self.chance(0.3 if self.has_limit_range else 0.08):
            pods = [replace(pod, size=self.request(pod)) for pod in self.pods]
            spare_pods = [-1, 0, 0, 1] if self.drains else [-1, 0, 0, 0, 1, 1, 2, 4]
            self.scenario.policies.append(policies.quota(pods, spare_pods, subject.template.size or DEFAULT_REQUEST))
        for workload in self.workloads:
            is_certain = self.theme == "drain-budget" and workload.name == subject.name
            if workload.kind != "DaemonSet" and (is_certain or self.chance(0.2 if self.drains else 0.06)):
                self.scenario.policies.append(policies.budget(workload))

    # What is played.

    def choose_drained_nodes(self) -> None:
        seats = self.scenario.seats[self.workloads[0].name]
        drained = {self.rng.choice(seats)}
        if len(self.nodes) > 3 and self.chance(0.6 if self.theme in ("drain-statefulset", "drain-budget") else 0.3):
            drained.add(self.rng.choice([*seats, self.rng.choice(self.nodes).name]))
        self.scenario.drained = sorted(drained)

    def change_workloads(self) -> None:
        subject = self.workloads[0]
        changed = [self.changed(subject, keeps_template=self.theme == "scale")]
        if self.theme == "paused":
            changed[0] = replace(changed[0], settings={**subject.settings, "paused": True})
        other = self.workloads[1]
        if other.kind != "Job" and (self.theme == "two-at-once" or self.chance(0.5 if self.theme == "scale" else 0.08)):
            changed.append(self.changed(other, keeps_template=other.kind != "DaemonSet" and self.chance(0.3)))
        self.scenario.change = [workload.manifest(self.scenario.name) for workload in changed]

    def changed(self, workload: Workload, keeps_template: bool) -> Workload:
        if workload.kind != "DaemonSet" and (keeps_template or self.chance(0.6 if self.theme == "paused" else 0.25)):
            workload = replace(workload, replicas=max(0, workload.replicas + self.rng.choice([-2, -1, 1, 1, 2])))
        if keeps_template:
            return workload
        template = workload.template
        if template.pool == _NO_SUCH_POOL:  # a repair, or a return to the template before
            return _with(workload, pool="", version=self.rng.choice([1, 2]))
        larger = (template.size or DEFAULT_REQUEST) + self.rng.choice([100, 200, 400, 600])
        edits: list[Object] = [{"version": 2}, {"version": 2}, {"environment": "fast"}, {"size": 100}]
        edits += [{"size": larger}] * (9 if self.theme in ("preemption", "limit-range") else 3)
        edits += [{"host_port": 0 if template.host_port else 9000}]
        if workload.kind == "DaemonSet":
            edits += [{"pool": pool} for pool in ("", "x", "y") if pool != template.pool]
            edits += [{"tolerant": not template.tolerant}] * 3
        else:
            edits += [{"one_per_host": not template.one_per_host}]
            edits += [{"spread_over_zones": not template.spread_over_zones}]
        if "quota" in self.theme and template.priority_class != "high":
            edits += [{"priority_class": "high"}]
        return _with(workload, **self.rng.choice(edits))


def _with(workload: Workload, **edit: object) -> Workload:
    return replace(workload, template=Template(**{**vars(workload.template), **edit}))


def generate(seed: int) -> Scenario:
    return _Builder(seed).build()
