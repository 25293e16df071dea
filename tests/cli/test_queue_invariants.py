"""What must hold of any admission, on seeded clusters. Quotas and room are worked out again here, by counting."""

import copy
import os
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

import queues
from command import ask, node, pod, run_on
from queues import GPU, kueue

SEEDS = range(int(os.environ.get("BERTH_SEEDS", "40")))
pytestmark = pytest.mark.parametrize("seed", SEEDS)


@dataclass
class Job:
    name: str
    queue: str
    gpus: int
    pods: int
    priority: int
    created: int
    limit: int | None = None
    hosts: list = field(default_factory=list)
    flavor: str = ""
    started: int = 0

    def objects(self):
        options = {"priority": self.priority, "created": self.created, "limit": self.limit}
        if not self.hosts:
            return [queues.job(self.name, self.queue, self.gpus, self.pods, **options)]
        return queues.running_job(self.name, self.queue, self.gpus, self.hosts, self.started, self.flavor, **options)


class World:
    """Two flavors, of which each has nodes of its own or both share all, and a tree of cohorts."""

    def __init__(self, seed, preempts=True, limits=False, **every_queue):
        self.rng = rng = random.Random(seed)
        self.is_labelled, self.is_fair, self.has_limits = rng.random() < 0.5, rng.random() < 0.5, limits
        self.nodes = {f"n{index}": "xy"[index % 2] for index in range(rng.randint(2, 6))}
        self.parents = {"top": None, "left": "top", "right": "top"}
        self.quotas, self.specs, self.jobs = {}, {}, {}
        for name in "abcd"[: rng.randint(2, 4)]:
            self.parents[name] = rng.choice(["top", "top", "left", "right"])
            for flavor in "xy":
                nominal = rng.choice([0, 2, 4, 8, 12])
                limits = [rng.choice([None, None, 4]), rng.choice([None, None, nominal // 2])]
                self.quotas[name, flavor] = [nominal, *limits]
            policies = {
                "withinClusterQueue": rng.choice(["Never", "LowerPriority", "LowerOrNewerEqualPriority"]),
                "reclaimWithinCohort": rng.choice(["Never", "LowerPriority", "Any", "Any"]),
            }
            if policies["reclaimWithinCohort"] != "Never" and rng.random() < 0.3:
                policies["borrowWithinCohort"] = {"policy": "LowerPriority"}
            self.specs[name] = {
                "preemption": policies if preempts else {},
                "queueingStrategy": rng.choice(["StrictFIFO", "BestEffortFIFO", "BestEffortFIFO"]),
                "fairSharing": {"weight": rng.choice([1, 1, 2])},
                **every_queue,
            }
        for _ in range(40):
            self.try_to_run(self.new_job())

    def new_job(self, **fields):
        rng, number = self.rng, len(self.jobs)
        sizes = rng.choice([(1, 1), (1, 1), (2, 1), (1, 3), (4, 1), (2, 2), (8, 1), (4, 3)])
        limit = rng.choice([100, 200, 300, 500]) if self.has_limits else None
        made = Job(f"job{number}", rng.choice(list(self.specs)), *sizes, rng.randrange(3), number - 100, limit)
        vars(made).update(fields)
        self.jobs[made.name] = made
        return made

    def try_to_run(self, job):
        job.flavor = self.rng.choice("xy")
        if not self.fits(job, job.flavor):
            del self.jobs[job.name]
            return
        job.started = job.created
        for _ in range(job.pods):
            job.hosts.append(
                self.rng.choice([name for name, free in self.free(job.flavor).items() if free >= job.gpus])
            )

    def running(self):
        return [job for job in self.jobs.values() if job.hosts]

    def free(self, flavor):
        used = Counter()
        for job in self.running():
            used.update({host: job.gpus * job.hosts.count(host) for host in job.hosts})
        return {name: 8 - used[name] for name, own in self.nodes.items() if own == flavor or not self.is_labelled}

    def children(self, member):
        return [name for name, parent in self.parents.items() if parent == member]

    def quota(self, member, flavor):
        if member in self.specs:
            return self.quotas[member, flavor][0]
        return sum(self.quota(child, flavor) - self.kept(child, flavor) for child in self.children(member))

    def kept(self, member, flavor):
        nominal, _, lending = self.quotas.get((member, flavor), [0, None, None])
        return 0 if lending is None else nominal - lending

    def used(self, member, flavor):
        if member in self.specs:
            return sum(job.gpus * job.pods for job in self.running() if (job.queue, job.flavor) == (member, flavor))
        return sum(max(0, self.used(child, flavor) - self.kept(child, flavor)) for child in self.children(member))

    def available(self, member, flavor):
        quota, kept, used = self.quota(member, flavor), self.kept(member, flavor), self.used(member, flavor)
        if not self.parents[member]:
            return quota - used
        from_parent = self.available(self.parents[member], flavor)
        if (limit := self.quotas.get((member, flavor), [0, None])[1]) is not None:
            from_parent = min(from_parent, quota - kept - max(0, used - kept) + limit)
        return max(0, kept - used) + from_parent

    def fits(self, job, flavor):
        room = sum(free // job.gpus for free in self.free(flavor).values())
        return job.gpus * job.pods <= self.available(job.queue, flavor) and job.pods <= room

    def borrows(self, queue):
        return any(self.used(queue, flavor) > self.quota(queue, flavor) for flavor in "xy")

    def without(self, names):
        rest = copy.deepcopy(self)
        for name in names:
            rest.jobs[name].hosts = []
        return rest

    def objects(self):
        made = [queues.gpu_node(name, pool=flavor) for name, flavor in self.nodes.items()]
        made += [kueue("ResourceFlavor", each, nodeLabels={"pool": each} if self.is_labelled else {}) for each in "xy"]
        made += [kueue("Cohort", name, parentName="top") for name in ("left", "right")]
        made += [*map(queues.priority_class, range(3)), *([queues.fair_sharing()] if self.is_fair else [])]
        for name, spec in self.specs.items():
            made += queues.queue(name, {each: self.quotas[name, each] for each in "xy"}, self.parents[name], **spec)
        return made + [each for job in self.jobs.values() for each in job.objects()]

    def admit(self, now=0, *flags):
        """Makes berth's answer so, and gives the victims by preemptor."""
        answer = ask("place", self.objects(), *flags)
        decisions = answer["placements"] + answer["replacements"]
        evictions, last = {}, {}
        for each in decisions:
            last[each["pod"]] = each
            for victim in each.get("victims", []):
                evictions.setdefault(queues.workload_of(each["pod"]), []).append(victim)
                self.jobs[queues.workload_of(victim)].hosts = []
        for name, each in last.items():
            if each["node"]:
                job = self.jobs[queues.workload_of(name)]
                job.hosts, job.flavor, job.started = [*job.hosts, each["node"]], each["flavors"][0], now
        return evictions


def busy_world(seed, **options):
    world = World(seed, **options)
    for _ in range(8):
        world.new_job()
    return world


def test_no_quota_or_node_is_overdrawn_and_workloads_are_whole(seed):
    world = busy_world(seed)
    evictions = world.admit()
    assert all(world.available(queue, flavor) >= 0 for queue in world.specs for flavor in "xy")
    assert all(free >= 0 for flavor in "xy" for free in world.free(flavor).values())
    for job in world.running():
        assert len(job.hosts) == job.pods
        assert set(job.hosts) <= set(world.free(job.flavor))
    for preemptor, victims in evictions.items():
        assert world.jobs[preemptor].hosts
        assert all(pods == world.jobs[name].pods for name, pods in Counter(map(queues.workload_of, victims)).items())


def test_lowering_quota_evicts_nothing(seed):
    world = World(seed)
    world.quotas = {key: [0, None, None] for key in world.quotas}
    world.new_job(priority=2)
    answer = ask("place", world.objects())
    assert {(each["node"], each["reason"]) for each in answer["placements"]} == {(None, "QuotaExceeded")}
    assert not answer["replacements"]


def test_with_ample_quota_lone_pods_go_where_they_would_without_queues(seed):
    rng = random.Random(seed)
    nodes = [node(f"n{index}", str(rng.choice([2, 4, 8])), zone=f"z{index % 3}") for index in range(rng.randint(3, 9))]
    pods = [pod(f"old-{index}", "500m", nodeName=each["metadata"]["name"]) for index, each in enumerate(nodes)]
    for index, age in enumerate(rng.sample(range(1000), 60)):
        own = {"labelSelector": {"matchLabels": {"app": f"app{index % 3}"}}, "topologyKey": "zone", "maxSkew": 1}
        spread = [{**own, "whenUnsatisfiable": rng.choice(["DoNotSchedule", "ScheduleAnyway"])}] * (index % 3 == 0)
        pods.append(pod(f"new-{index}", rng.choice(["250m", "1", "1", "3"]), topologySpreadConstraints=spread))
        labels = {queues.QUEUE_LABEL: "q", "app": f"app{index % 3}"}
        pods[-1]["metadata"].update(labels=labels, creationTimestamp=queues.at(age))
    groups = queues.resource_groups([{"any": {"cpu": 1000}}])
    objects = [*nodes, *queues.queue("q", 0, resourceGroups=groups), *pods]
    with_queues, without = (
        {each["pod"]: each["node"] for each in ask("place", objects, f"--admit-queues={switch}")["placements"]}
        for switch in ("true", "false")
    )
    assert with_queues == without


def test_no_victim_could_be_put_back_and_only_borrowers_lose_to_others(seed):
    world = World(seed)
    for _ in range(4):
        before = copy.deepcopy(world)
        job = before.new_job(priority=world.rng.randrange(1, 3), gpus=world.rng.choice([2, 4, 8]), pods=1)
        world.rng = before.rng
        answer = ask("place", before.objects())
        victims = queues.victims(answer).get(job.name, [])
        for spared in victims:
            flavor = answer["placements"][0]["flavors"][0]
            rest = before.without(set(victims) - {spared})
            would_borrow = rest.used(job.queue, flavor) + job.gpus > rest.quota(job.queue, flavor)
            others = {before.jobs[name].queue for name in victims} - {job.queue}
            # Evicting another queue's workloads may be allowed only to a preemptor that ends within its own quota.
            assert not rest.fits(job, flavor) or (would_borrow and others)
            assert before.jobs[spared].queue == job.queue or before.borrows(before.jobs[spared].queue)


def test_evictions_stop(seed):
    world = busy_world(seed)
    history = [world.admit(now) for now in range(5)]
    assert not history[-1] and not history[-2], history


def test_a_workload_within_its_quota_takes_it_back(seed):
    world = World(seed, **queues.RECLAIM)
    world.parents.update(dict.fromkeys(world.specs, "top"))
    world.jobs = {}
    for _ in range(40):
        world.try_to_run(world.new_job())
    for queue in world.specs:
        before = copy.deepcopy(world)
        job = before.new_job(queue=queue, gpus=world.rng.choice([2, 4, 8]), pods=1)
        own = [flavor for flavor in "xy" if before.used(queue, flavor) + job.gpus <= before.quota(queue, flavor)]
        if any(can_reclaim(before, job, flavor) for flavor in own):
            assert job.name in queues.started(ask("place", before.objects()))


def can_reclaim(world, job, flavor, seen=None):
    """By evicting, in any order, workloads of queues that are then still borrowing the flavor."""
    seen = set() if seen is None else seen
    if world.fits(job, flavor):
        return True
    for other in world.running():
        if other.flavor != flavor or world.used(other.queue, flavor) <= world.quota(other.queue, flavor):
            continue
        hosts, other.hosts = other.hosts, []
        state = frozenset(each.name for each in world.running())
        found = state not in seen and len(seen) < 300 and (seen.add(state) or can_reclaim(world, job, flavor, seen))
        other.hosts = hosts
        if found:
            return True
    return False


def test_backfill_never_delays_a_promised_start(seed, tmp_path):
    world = busy_world(seed, preempts=False, limits=True)
    # A simulation leaves out what can never fit, which would change the order in which heads are promised.
    emptied = world.without(world.jobs)
    world.jobs = {name: job for name, job in world.jobs.items() if any(emptied.fits(job, each) for each in "xy")}
    present = pod("present", "0", nodeName="n0")
    present["metadata"]["creationTimestamp"] = queues.at(-1)
    objects = [*world.objects(), present]
    promised = {}
    for each in ask("place", objects, "--backfill")["placements"]:
        if each.get("message", "").startswith("promised a start in "):
            promised[queues.workload_of(each["pod"])] = each["promisedSeconds"]
    rows = ["name,submit,duration,limit,gpu,queue,priority"]
    for index in range(60):
        limit = world.rng.choice([20, 60, 150, 400])
        size, queue = world.rng.choice([1, 1, 2, 4]), world.rng.choice(list(world.specs))
        rows.append(f"late{index},{1 + index * 7},{world.rng.randint(1, limit)},{limit},{size},{queue},-1")
    (tmp_path / "trace.csv").write_text("\n".join(rows))
    jobs = ask("simulate", objects, "--backfill", "--trace", tmp_path / "trace.csv")["jobs"]
    started = {each["name"].removeprefix("default/"): each["started"] for each in jobs}
    assert all(started[name] <= seconds for name, seconds in promised.items()), (promised, started)


def test_backfill_starts_every_job_that_could_ever_fit(seed, tmp_path):
    """Promises for jobs without a limit could otherwise wait for each other."""
    world = World(seed, preempts=seed % 2 == 0)
    rng, rows = world.rng, ["name,submit,duration,limit,gpu,queue,priority"]
    for index in range(40):
        limit, size, queue = rng.choice(["", "", 50, 200]), rng.choice([1, 2, 4, 8]), rng.choice(list(world.specs))
        rows.append(f"job{index},{rng.randrange(200)},{rng.randint(1, 50)},{limit},{size},{queue},{rng.randrange(3)}")
    (tmp_path / "trace.csv").write_text("\n".join(rows))
    world.jobs.clear()
    objects = world.objects()
    plain, backfilled = (
        {
            each["name"]
            for each in ask("simulate", objects, f"--trace={tmp_path / 'trace.csv'}", *flags)["jobs"]
            if each["ended"]
        }
        for flags in ([], ["--backfill"])
    )
    assert backfilled == plain


def test_a_restart_rebuilds_the_same_usage(seed):
    world = busy_world(seed, preempts=False)
    world.admit()
    for queue in world.specs:
        probe = copy.deepcopy(world)
        probe.new_job(name="probe", queue=queue, gpus=1000, pods=1)
        shortages = ask("explain", probe.objects(), "probe-0")["queue"]["shortages"]
        assert {each["flavor"]: int(each["available"]) for each in shortages if each["resource"] == GPU} == {
            flavor: world.available(queue, flavor) for flavor in "xy"
        }
    assert run_on("place", world.objects()).stdout.startswith(("Placed 0 of", "No pods are pending"))
