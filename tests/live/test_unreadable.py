"""An object that the API server stores and berth cannot read still holds its room."""

from command import node
from lab.cluster import wait_for
from plane import pod

ZONE = "topology.kubernetes.io/zone"
HUGE = "9e30"


def apart_from(app):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": ZONE}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def test_an_unreadable_pod_still_repels_and_is_still_seen(plane, proxy):
    """It has an operator from a later version of Kubernetes."""
    proxy.edit = lambda body: body.replace(b'"operator":"Equal"', b'"operator":"Later"')
    later = [{"key": "k", "operator": "Equal"}]
    odd = pod("odd", "1", {"app": "odd"}, nodeName="n1", tolerations=later, affinity=apart_from("web"))
    plane.add(node("n1", **{ZONE: "east"}), node("n2", **{ZONE: "east"}), odd)
    plane.add(pod("web", labels={"app": "web"}), pod("shy", affinity=apart_from("odd")), pod("plain"))
    plane.start(proxy=proxy).await_log("cannot read Pod odd")
    plane.await_refusal("web", "existing pods anti-affinity")
    plane.await_refusal("shy", "didn't match pod anti-affinity")
    assert plane.await_node("plain") == "n2"


def test_pods_that_add_up_past_the_limit_still_repel(plane):
    plane.add(node("n1", **{ZONE: "east"}), node("n2", **{ZONE: "east"}))
    plane.add(*(pod(f"huge-{index}", HUGE, nodeName="n1") for index in range(3)))
    plane.start().await_log("takes no more pods")
    plane.add(pod("last", HUGE, nodeName="n1", affinity=apart_from("web")))
    plane.add(pod("web", labels={"app": "web"}))
    plane.await_refusal("web", "existing pods anti-affinity")


def test_an_unreadable_node_takes_nothing_and_its_pods_still_repel(plane):
    plane.add(node("n1", **{ZONE: "east"}), node("n2", "1", **{ZONE: "east"}))
    plane.add(pod("guard", nodeName="n1", affinity=apart_from("web")))
    berth = plane.start()
    berth.await_log("scheduling")
    plane.api.call("PATCH", "/api/v1/nodes/n1/status", {"status": {"allocatable": {"memory": HUGE}}})
    berth.await_log("cannot read Node n1")
    plane.add(pod("web", labels={"app": "web"}), pod("wide", "2"))
    plane.await_refusal("web", "existing pods anti-affinity")
    plane.await_refusal("wide", "0/2 nodes")
    plane.api.call("PATCH", "/api/v1/nodes/n1/status", {"status": {"allocatable": {"memory": "8Gi"}}})
    wait_for("the node to serve again", lambda: plane.bound().get("wide") == "n1")
