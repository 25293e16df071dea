"""Workloads churn under the real controllers while faults strike. BERTH_SOAK_MINUTES makes it long."""

import contextlib
import itertools
import os
import random
import signal
import threading
import time
from collections import Counter

from balancer import Balancer
from command import node
from lab.api import ApiError
from lab.cluster import wait_for
from plane import GANG_LABEL, GANGS, JOBS, PODS, gang, pod, refusal, thing

SECONDS = 60 * float(os.environ.get("BERTH_SOAK_MINUTES", 0.2))
NODES, SLOTS, GANG_SIZE = 12, 4, 4
DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
GROUPS = f"/apis/{GANGS}/v1alpha1/namespaces/default/podgroups"
IGNORE_DISRUPTIONS = {"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}]}


def template(labels, **spec):
    return {"metadata": {"labels": labels}, "spec": pod("", **spec)["spec"]}


class Churn:
    """Plays the users and the kubelets. Every pod takes one of a node's slots."""

    def __init__(self, plane):
        self.plane, self.dice, self.names = plane, random.Random(1), itertools.count()
        self.tally, self.faults = Counter(), []
        for name, priority in (("web", {}), ("urgent", {"priorityClassName": "high"})):
            spec = {"selector": {"matchLabels": {"app": name}}, "template": template({"app": name}, **priority)}
            plane.add(thing("apps/v1", "Deployment", name, spec=spec))

    def submit(self):
        """A Job that can be preempted allows for that. The others fail at the first pod that they lose."""
        name, is_gang, may_be_preempted = f"job-{next(self.names)}", self.dice.random() < 0.5, self.dice.random() < 0.5
        size = GANG_SIZE if is_gang else 1
        priority = {} if may_be_preempted else {"priorityClassName": "high"}
        spec = {"parallelism": size, "completions": size, "backoffLimit": 0}
        spec["template"] = template({GANG_LABEL: name} if is_gang else {}, restartPolicy="Never", **priority)
        if may_be_preempted:
            spec["podFailurePolicy"] = IGNORE_DISRUPTIONS
        self.plane.add(*gang(name, size)[:is_gang], thing("batch/v1", "Job", name, spec=spec))

    def pods_by_job(self):
        jobs, slots = {}, Counter()
        for name, each in self.plane.pods().items():
            if each["status"]["phase"] == "Failed":
                continue
            if "deletionTimestamp" in each["metadata"]:
                with contextlib.suppress(ApiError):
                    self.plane.api.call("PATCH", f"{PODS}/{name}/status", {"status": {"phase": "Failed"}})
                continue
            slots[each["spec"].get("nodeName")] += 1
            jobs.setdefault(each["metadata"]["labels"].get("job-name"), {})[name] = each
        self.faults += [f"{host} is overfilled" for host, used in slots.items() if host and used > SLOTS]
        return jobs, slots

    def review_jobs(self):
        jobs = self.plane.list(JOBS)
        for name, job in jobs.items():
            ended = {each["type"] for each in job["status"].get("conditions", [])}
            if ended & {"Failed", "FailureTarget"}:
                self.faults.append(f"{name} has failed")
        return jobs

    def step(self):
        jobs, pods = self.review_jobs(), self.pods_by_job()[0]
        if len(jobs) < 16:
            self.submit()
        running = [
            name for name in jobs if name in pods and all("nodeName" in each["spec"] for each in pods[name].values())
        ]
        if running and self.dice.random() < 0.6:
            name = self.dice.choice(running)
            self.plane.api.raw("DELETE", f"{JOBS}/{name}?propagationPolicy=Background")
            self.tally["Jobs that ran"] += 1
        # There is no garbage collector here.
        for name in set(pods) - set(jobs) - {None}:
            self.plane.api.raw("DELETE", f"{PODS}?labelSelector=job-name%3D{name}")
            self.plane.api.raw("DELETE", f"{GROUPS}?fieldSelector=metadata.name%3D{name}")
        if self.dice.random() < 0.15:
            scaled = f"{DEPLOYMENTS}/{self.dice.choice(['web', 'urgent'])}"
            self.plane.api.call("PATCH", scaled, {"spec": {"replicas": self.dice.randrange(20)}})

    def unfinished(self):
        """What a scheduler would still have to do."""
        jobs, (pods, slots) = self.review_jobs(), self.pods_by_job()
        free = NODES * SLOTS - sum(used for host, used in slots.items() if host)
        for name, own in pods.items():
            waiting = [each for each in own.values() if "nodeName" not in each["spec"]]
            is_gang = name is not None and jobs[name]["spec"]["parallelism"] > 1
            if is_gang and 0 < len(own) - len(waiting) < GANG_SIZE:
                return f"{name} is half started"
            if waiting and (free >= (GANG_SIZE if is_gang else 1) or not all(map(refusal, waiting))):
                return f"a pod of {name} is forgotten"
        return None


def test_nothing_is_overfilled_lost_half_started_or_failed(plane):
    plane.never_logged.remove("forbidden")  # A new server takes a moment to read its roles.
    plane.add(*(node(f"n{index}", str(SLOTS)) for index in range(NODES)))
    churn = Churn(plane)
    with Balancer(plane.cluster.port) as balancer:
        replicas = [plane.start("--gang-timeout=10", proxy=balancer) for _ in range(2)]

        def leader():
            return max(replicas, key=lambda each: each.metric("leader_election_master_status"))

        def replace(number):
            old = leader()
            old.process.send_signal(number)
            replicas[replicas.index(old)] = plane.start("--gang-timeout=10", proxy=balancer)

        def freeze(process):
            process.send_signal(signal.SIGSTOP)
            threading.Timer(8, process.send_signal, [signal.SIGCONT]).start()

        faults = [
            lambda: replace(signal.SIGKILL),
            balancer.stall,
            lambda: freeze(leader().process),
            lambda: plane.cluster.restart("kube-apiserver"),
            lambda: replace(signal.SIGTERM),
            lambda: freeze(plane.cluster.process("etcd")),
        ]
        began = time.monotonic()
        while (elapsed := time.monotonic() - began) < SECONDS:
            if elapsed > 5 + 60 * churn.tally["faults"]:
                faults[churn.tally["faults"] % len(faults)]()
                churn.tally["faults"] += 1
            with contextlib.suppress(ApiError, OSError):
                churn.step()
            time.sleep(0.3)

        for name in set(churn.pods_by_job()[0]) - set(plane.list(JOBS)) - {None}:
            plane.api.raw("DELETE", f"{PODS}?labelSelector=job-name%3D{name}")
        with contextlib.suppress(TimeoutError):
            wait_for("calm", lambda: not churn.unfinished(), 180)
        churn.tally["preemptions"] = sum(each.log().count(" preempts ") for each in plane.replicas)
        print(dict(churn.tally))
        assert (churn.unfinished(), sorted(set(churn.faults))) == (None, [])
        assert churn.tally["Jobs that ran"] > 0
        assert all(each.process.poll() is None for each in replicas)
