"""One test's use of the control plane: its objects, and berth running with the shipped RBAC."""

import json
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import command
from lab.cluster import free_port, wait_for

# ThreadSanitizer cannot see into the system's TBB, so only berth's own threads run.
SANITIZER_FLAGS = ["--threads=1"] if command.BUILD.name == "build-tsan" else []
DEPLOY = command.ROOT / "configs" / "deploy"
GANGS = "scheduling.x-k8s.io"
GANG_LABEL = f"{GANGS}/pod-group"
LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/berth"
PODS = "/api/v1/namespaces/default/pods"
JOBS = "/apis/batch/v1/namespaces/default/jobs"
VOLCANO_GROUPS = "/apis/scheduling.volcano.sh/v1beta1/namespaces/default/podgroups"
CLAIMS = "/apis/resource.k8s.io/v1/namespaces/default/resourceclaims"
QUICK_LEASE = {"leaseDuration": "4s", "renewDeadline": "3s", "retryPeriod": "300ms"}
COLLECTIONS = [
    "/apis/apps/v1/namespaces/default/deployments",
    "/apis/apps/v1/namespaces/default/replicasets",
    "/apis/apps/v1/namespaces/default/statefulsets",
    "/apis/apps/v1/namespaces/default/daemonsets",
    "/apis/policy/v1/namespaces/default/poddisruptionbudgets",
    f"/apis/{GANGS}/v1alpha1/namespaces/default/podgroups",
    VOLCANO_GROUPS,
    JOBS,
    PODS,
    "/api/v1/namespaces/shop/pods",
    "/api/v1/namespaces/default/events",
    CLAIMS,
    "/apis/resource.k8s.io/v1/namespaces/default/resourceclaimtemplates",
    "/apis/resource.k8s.io/v1/resourceslices",
    "/apis/resource.k8s.io/v1/deviceclasses",
    "/api/v1/namespaces/default/persistentvolumeclaims",
    "/api/v1/persistentvolumes",
    "/api/v1/nodes",
    "/apis/storage.k8s.io/v1/storageclasses",
    LEASE.removesuffix("/berth"),
]


def install_berth(cluster):
    """Gives the ServiceAccount's token."""
    cluster.kubectl("apply", "-k", DEPLOY)
    cluster.kubectl("delete", "-n", "kube-system", "deploy,rs,pods", "--all", "--wait=false")
    cluster.kubectl("create", "priorityclass", "high", "--value=1000")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    for group, version in ((GANGS, "v1alpha1"), ("scheduling.volcano.sh", "v1beta1")):
        spec = {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": "PodGroup", "plural": "podgroups"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        }
        cluster.api.create(
            thing("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"podgroups.{group}", spec=spec)
        )
        wait_for("PodGroups", lambda path=f"/apis/{group}/{version}/podgroups": cluster.api.raw("GET", path))
    return cluster.kubectl("create", "token", "berth", "-n", "kube-system", "--duration=24h").strip()


def thing(version, kind, name, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def pod(name, cpu="1", labels=None, **spec):
    made = command.pod(name, cpu, **{"schedulerName": "berth", "terminationGracePeriodSeconds": 0, **spec})
    made["metadata"]["labels"] = labels or {}
    return made


def gang(name, size, cpu="1"):
    members = [pod(f"{name}-{index}", cpu, {GANG_LABEL: name}) for index in range(size)]
    return [thing(f"{GANGS}/v1alpha1", "PodGroup", name, spec={"minMember": size}), *members]


def refusal(pod):
    """The message of a false PodScheduled condition."""
    conditions = pod["status"].get("conditions", [])
    return next(
        (each.get("message") for each in conditions if (each["type"], each["status"]) == ("PodScheduled", "False")), ""
    )


class Berth:
    def __init__(self, arguments, log, env):
        self.port, self.log_file = free_port(), log
        with log.open("wb") as out:
            words = [command.BUILD / "berth", "run", f"--metrics-address=127.0.0.1:{self.port}", *arguments]
            self.process = subprocess.Popen(words, stdout=out, stderr=out, env=env)

    def log(self):
        return self.log_file.read_text()

    def await_log(self, text, times=1):
        wait_for(f"{text!r} in the log", lambda: self.log().count(text) >= times, 60)

    def get(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return direct.open(f"http://127.0.0.1:{self.port}{path}").read().decode()

    def metric(self, name):
        """The sum of the series that start so."""
        return sum(float(line.split()[-1]) for line in self.get("/metrics").splitlines() if line.startswith(name))

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


class Plane:
    def __init__(self, cluster, token, folder):
        self.cluster, self.api, self.token, self.folder = cluster, cluster.api, token, folder
        self.replicas, self.others = [], []
        self.never_logged = {token, "forbidden", "Sanitizer"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in [each.process for each in self.replicas] + self.others:
            process.kill()
            process.wait()
        logs = [each.log() for each in self.replicas]
        print(*logs, sep="\n")
        for path in COLLECTIONS:
            wait_for(f"deleting {path}", lambda path=path: self._empty(path), 900)  # A soak leaves many events.
        assert not any(text in log for log in logs for text in self.never_logged)

    def _empty(self, path):
        self.api.raw("DELETE", f"{path}?gracePeriodSeconds=0&propagationPolicy=Background")
        for name, claim in self.list(path).items() if path == CLAIMS else ():
            claim["metadata"]["finalizers"] = []
            self.api.raw("PUT", f"{path}/{name}", claim)
        return not self.list(path)

    def kubeconfig(self, user=None, port=None, **cluster):
        config = json.loads(self.cluster.kubeconfig.read_text())
        config["users"][0]["user"] = user or {"token": self.token}
        config["clusters"][0]["cluster"].update(server=f"https://127.0.0.1:{port or self.cluster.port}", **cluster)
        path = self.folder / f"kubeconfig-{len(self.replicas)}"
        path.write_text(json.dumps(config))
        return path

    def start(self, *flags, proxy=None, kubeconfig=None, env=None, **settings):
        config = self.folder / f"config-{len(self.replicas)}.json"
        head = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
        config.write_text(json.dumps({**head, "leaderElection": QUICK_LEASE, **settings}))
        kubeconfig = kubeconfig or self.kubeconfig(port=proxy and proxy.server_port)
        arguments = [f"--kubeconfig={kubeconfig}", f"--config={config}", *flags, *SANITIZER_FLAGS]
        self.replicas.append(Berth(arguments, self.folder / f"berth-{len(self.replicas)}.log", env))
        return self.replicas[-1]

    def start_kube_scheduler(self):
        self.others.append(self.cluster.start_scheduler({}))

    def add(self, *objects):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(self.api.create, objects))

    def list(self, path):
        return {each["metadata"]["name"]: each for each in self.api.call("GET", path)["items"]}

    def pods(self):
        return self.list(PODS)

    def bound(self):
        return {name: each["spec"]["nodeName"] for name, each in self.pods().items() if "nodeName" in each["spec"]}

    def await_bound(self, count):
        wait_for(f"{count} binds", lambda: len(self.bound()) >= count, 60)
        return self.bound()

    def await_node(self, name):
        wait_for(f"a node for {name}", lambda: name in self.bound(), 60)
        return self.bound()[name]

    def await_refusal(self, name, text):
        wait_for(f"{text!r} for {name}", lambda: text in refusal(self.pods()[name]), 60)
        return self.pods()[name]

    def await_event(self, name, reason):
        def found():
            events = self.list("/api/v1/namespaces/default/events").values()
            return [each for each in events if (each["involvedObject"]["name"], each["reason"]) == (name, reason)]

        wait_for(f"a {reason} event for {name}", found, 60)
        return found()[0]["message"]
