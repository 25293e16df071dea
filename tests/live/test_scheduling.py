"""What `berth run` does in a healthy cluster."""

import json
import threading
import urllib.error
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from command import EXAMPLE, node, placements
from devices import CLASS
from lab import device_objects as make
from lab import manifests
from lab.cluster import wait_for
from plane import DEPLOY, LEASE, PODS, gang, pod, refusal, thing


def test_kubectl_apply_of_a_deployment_ends_in_bound_pods(plane):
    plane.add(node("n1"), node("n2"), pod("not-ours", schedulerName="other"))
    berth = plane.start()
    template = {"metadata": {"labels": {"app": "web"}}, "spec": pod("")["spec"]}
    spec = {"replicas": 6, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    (plane.folder / "web.json").write_text(json.dumps(thing("apps/v1", "Deployment", "web", spec=spec)))
    plane.cluster.kubectl("apply", "-f", plane.folder / "web.json")

    bound = plane.await_bound(6)
    assert sorted(bound.values()) == ["n1"] * 3 + ["n2"] * 3
    name, place = bound.popitem()
    assert plane.await_event(name, "Scheduled") == f"Successfully assigned default/{name} to {place}"
    assert "Successfully assigned" in plane.cluster.kubectl("describe", "pod", name)
    assert not refusal(plane.pods()["not-ours"])
    assert berth.get("/healthz") == berth.get("/readyz") == "ok\n"
    wait_for("the count", lambda: berth.metric('scheduler_schedule_attempts_total{profile="berth",result="sch') == 6)
    assert berth.metric("leader_election_master_status") == 1


def test_live_decisions_equal_offline_ones(plane):
    plane.add(*(node(f"n{index}", str(2 + index % 5), zone=f"z{index % 3}") for index in range(12)))
    for index in range(60):
        plane.add(pod(f"p{index:02}", f"{100 + index * 37 % 900}m", nodeSelector={"zone": f"z{index % 3}"}))
    offline = placements("--kubeconfig", plane.cluster.kubeconfig)
    plane.start()
    assert plane.await_bound(60) == {each["pod"].removeprefix("default/"): each["node"] for each in offline}


def test_a_pod_says_why_it_waits_and_wakes_when_room_is_made(plane):
    _, first = plane.add(node("n1"), pod("first", "3", nodeName="n1"))
    plane.add(pod("second", "3"), pod("huge", "8"), pod("gated", schedulingGates=[{"name": "example.com/hold"}]))
    berth = plane.start()
    waiting = plane.await_refusal("second", "0/1 nodes are available: 1 Insufficient cpu.")
    assert waiting["status"]["conditions"][0]["reason"] == "Unschedulable"
    assert plane.await_event("second", "FailedScheduling") == refusal(waiting)
    wait_for("the gated pod's count", lambda: berth.metric('scheduler_pending_pods{queue="gated"}') == 1)

    plane.api.delete(first)
    assert plane.await_node("second") == "n1"
    plane.add(node("n2", "8"))
    assert plane.await_node("huge") == "n2"
    plane.api.call("PATCH", f"{PODS}/gated", {"spec": {"schedulingGates": None}})
    assert plane.await_node("gated") == "n1"


def test_a_pod_that_cannot_be_modelled_is_not_bound(plane):
    claim = make.claim("gpu", make.gpus(1, "isURL(device.driver)"))
    plane.add(node("n1"), CLASS, claim, pod("dra", resourceClaims=[{"name": "gpu", "resourceClaimName": "gpu"}]))
    plane.start()
    assert plane.await_refusal("dra", "model")["status"]["conditions"][0]["reason"] == "SchedulerError"


def test_preemption_nominates_waits_and_evicts_only_once(plane):
    slow = {"terminationGracePeriodSeconds": 600}
    plane.add(
        node("n1"), node("n2"), pod("low-1", "4", nodeName="n1", **slow), pod("low-2", "4", nodeName="n2", **slow)
    )
    first = plane.start()
    [urgent] = plane.add(pod("urgent", "4", priorityClassName="high"))
    assert plane.await_event("low-1", "Preempted") == f"Preempted by pod {urgent['metadata']['uid']} on node n1"
    assert plane.pods()["urgent"]["status"]["nominatedNodeName"] == "n1"

    first.process.kill()
    plane.add(pod("sneak", "4"))
    plane.start()
    plane.await_refusal("sneak", "Insufficient cpu")
    plane.await_refusal("urgent", "terminating pod on the nominated node")
    pods = plane.pods()
    assert [name for name, each in pods.items() if "deletionTimestamp" in each["metadata"]] == ["low-1"]
    assert pods["low-1"]["status"]["conditions"][0]["reason"] == "PreemptionByScheduler"

    plane.api.raw("DELETE", f"{PODS}/low-1?gracePeriodSeconds=0")
    assert plane.await_node("urgent") == "n1"
    assert "sneak" not in plane.bound()


def claim(name):
    spec = {
        "storageClassName": "local",
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    user = pod(name, volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": name}}])
    return thing("v1", "PersistentVolumeClaim", name, spec=spec), user


def volume(name, host):
    term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": [host]}]}
    spec = {
        "storageClassName": "local",
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "1Gi"},
        "local": {"path": "/data"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
    }
    return thing("v1", "PersistentVolume", name, spec=spec)


def storage_class(provisioner):
    mode = "WaitForFirstConsumer"
    return thing("storage.k8s.io/v1", "StorageClass", "local", provisioner=provisioner, volumeBindingMode=mode)


def test_each_claim_gets_a_volume_of_its_own_before_its_pod_is_bound(plane):
    plane.add(storage_class("kubernetes.io/no-provisioner"), node("n1"), node("n2"), node("n3"))
    plane.add(volume("on-n2", "n2"), volume("on-n3", "n3"), *claim("a"), *claim("b"), *claim("c"))
    plane.start()
    bound = plane.await_bound(2)
    claims = plane.list("/api/v1/namespaces/default/persistentvolumeclaims")
    assert {name: claims[name]["spec"]["volumeName"] for name in bound} == {n: f"on-{at}" for n, at in bound.items()}
    [left] = {"a", "b", "c"} - set(bound)
    plane.await_refusal(left, "didn't find available persistent volumes to bind")
    plane.add(volume("on-n1", "n1"))
    assert plane.await_node(left) == "n1"


def test_a_pod_waits_for_its_volume_to_be_provisioned(plane):
    plane.add(storage_class("example.com/disk"), node("n1"), *claim("a"))
    plane.start()
    path = "/api/v1/namespaces/default/persistentvolumeclaims/a"

    def selected():
        return plane.api.call("GET", path)["metadata"].get("annotations", {}).get("volume.kubernetes.io/selected-node")

    wait_for("a selected node", selected)
    assert (selected(), plane.bound()) == ("n1", {})
    made = volume("made", "n1")
    made["spec"]["claimRef"] = {
        "namespace": "default",
        "name": "a",
        "uid": plane.api.call("GET", path)["metadata"]["uid"],
    }
    plane.add(made)
    assert plane.await_node("a") == "n1"


def test_a_group_that_asks_nothing_holds_no_pod_for_anothers_volume(plane):
    group, quick = gang("loose", 1)
    volume_claim, slow = claim("a")
    slow["metadata"]["labels"] = quick["metadata"]["labels"]
    plane.add(storage_class("example.com/disk"), node("n1"), group, volume_claim, slow, quick)
    plane.start()
    assert plane.await_bound(1) == {"loose-0": "n1"}


def test_a_gang_is_held_until_all_of_it_fits(plane):
    group, *members = gang("train", 3, "3")
    plane.add(node("n1"), node("n2"), *members)
    plane.start()
    plane.await_refusal("train-0", "PodGroup")
    plane.add(group)
    plane.await_refusal("train-0", "Insufficient cpu")
    assert plane.bound() == {}
    plane.add(node("n3"))
    assert sorted(plane.await_bound(3).values()) == ["n1", "n2", "n3"]


def test_the_wait_for_a_volume_ends_after_bind_timeout_seconds(plane):
    plane.add(storage_class("example.com/disk"), node("n1"), *claim("a"))
    arguments = {"name": "VolumeBinding", "args": {"bindTimeoutSeconds": 1}}
    plane.start(profiles=[{"schedulerName": "berth", "pluginConfig": [arguments]}])
    plane.await_refusal("a", "binding volumes: timed out")


def test_a_change_wakes_only_the_pods_that_its_node_could_take(plane):
    _, small, _ = plane.add(node("n1"), pod("small", "1", nodeName="n1"), pod("large", "3", nodeName="n1"))
    plane.add(pod("hopeless", "2"), pod("modest", "1"))
    berth = plane.start()
    for name in ("hopeless", "modest"):
        plane.await_refusal(name, "Insufficient cpu")
    plane.api.delete(small)
    plane.await_node("modest")
    assert berth.metric('scheduler_schedule_attempts_total{profile="berth",result="unschedulable"}') == 2


def test_an_extender_binds(plane):
    asked = []

    class Binder(BaseHTTPRequestHandler):
        def do_POST(self):
            wish = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append((self.path, self.headers["Authorization"], wish))
            if len(asked) > 1:
                binding = thing("v1", "Binding", wish["PodName"], target={"name": wish["Node"]})
                plane.api.call("POST", f"{PODS}/{wish['PodName']}/binding", binding)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}" if len(asked) > 1 else b'{"error": "not yet"}')

    _, made = plane.add(node("n1"), pod("p"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Binder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        berth = plane.start(extenders=[{"urlPrefix": f"http://127.0.0.1:{server.server_port}", "bindVerb": "bind"}])
        assert plane.await_node("p") == "n1"
        server.shutdown()
    wish = {"PodName": "p", "PodNamespace": "default", "PodUID": made["metadata"]["uid"], "Node": "n1"}
    assert asked == [("/bind", None, wish)] * 2
    assert "not yet" in berth.log()


def test_a_dry_run_writes_nothing_and_tells_ties_from_disagreements(plane, proxy):
    plane.add(node("n1"), node("n2"), node("n3"), node("small", "2"))
    berth = plane.start("--dry-run", proxy=proxy)
    berth.await_log("in sync")
    plane.add(pod("ours"))
    for name, place in (("a", "n1"), ("b", "n3"), ("c", "small")):
        plane.add(pod(name, schedulerName="other"))
        plane.api.call("POST", f"{PODS}/{name}/binding", thing("v1", "Binding", name, target={"name": place}))
    berth.await_log("default/c")
    assert berth.stop() == 0
    assert "Total: 1 agree, 1 tie, 1 disagree" in berth.log()
    assert {method for method, _ in proxy.requests} == {"GET"}


def test_verbosity_4_shows_filters_and_scores(plane):
    plane.add(node("n1"), node("n2"), node("tiny", "500m"), pod("p"))
    berth = plane.start("-v", "4")
    plane.await_node("p")
    assert "Filtered out: 1 Insufficient cpu" in berth.log()
    assert "node n2 scores" in berth.log()


def test_sigterm_finishes_binds_and_releases_the_lease(plane, proxy):
    plane.add(node("n1"), pod("p"))
    go = threading.Event()

    def hold_binds(method, path):
        if path.endswith("/binding"):
            go.wait()

    proxy.fault = hold_binds
    berth = plane.start(proxy=proxy)
    wait_for("the bind", proxy.writes)
    berth.process.terminate()
    berth.await_log("stopping")
    with pytest.raises(urllib.error.HTTPError):
        berth.get("/readyz")
    go.set()
    assert berth.process.wait(60) == 0
    assert plane.bound() == {"p": "n1"}
    assert plane.api.call("GET", LEASE)["spec"]["holderIdentity"] == ""


def test_leader_election_can_be_turned_off(plane, proxy):
    plane.add(node("n1"), pod("p"))
    plane.start("--leader-elect=false", proxy=proxy)
    assert plane.await_node("p") == "n1"
    assert not any("/leases" in path for _, path in proxy.requests)


@pytest.mark.parametrize("overlay", [DEPLOY, DEPLOY / "gpu"], ids=["cpu", "gpu"])
def test_the_deployment_meets_the_restricted_standard(plane, overlay):
    plane.cluster.kubectl("label", "--overwrite", "ns", "kube-system", "pod-security.kubernetes.io/warn=restricted")
    assert "deployment.apps/berth" in plane.cluster.kubectl(
        "apply", "-k", overlay, "--dry-run=server", "--warnings-as-errors"
    )


def test_place_reads_a_cluster_as_it_reads_its_files(plane, proxy):
    plane.cluster.load(manifests.read([EXAMPLE / "cluster.yaml"]))
    kubeconfig = plane.kubeconfig({"token": plane.cluster.token}, proxy.server_port)
    assert placements("--kubeconfig", kubeconfig, "-f", EXAMPLE / "shop.yaml") == placements("-f", EXAMPLE)
    assert {method for method, _ in proxy.requests} == {"GET"}
