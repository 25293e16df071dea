import pytest

from command import EXAMPLE, ask, node, owned, placements, pod, run_on, workload

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
WEB = {"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "zone"}
PORT = {"containers": [{"name": "main", "image": "app", "ports": [{"containerPort": 80, "hostPort": 80}]}]}


def with_spec(made, **spec):
    return {**made, "spec": spec}


def web(**spec):
    made = pod("p", **spec)
    made["metadata"]["labels"] = {"app": "web"}
    return made


@pytest.mark.parametrize(
    ("objects", "cause", "detail", "change"),
    [
        (
            [node("n1"), owned("x", "n1"), pod("p", "3500m")],
            "insufficient cpu",
            "short by 500m",
            "request at most 3 of cpu",
        ),
        (
            [with_spec(node("n1"), taints=[{"key": "k", "value": "v", "effect": "NoSchedule"}]), pod("p")],
            "taint k=v:NoSchedule",
            "",
            "tolerate",
        ),
        ([with_spec(node("n1"), unschedulable=True), pod("p")], "cordoned", "", "uncordon n1"),
        (
            [node("n1", disk="hdd"), pod("p", nodeSelector={"disk": "ssd"})],
            "nodeSelector disk=ssd",
            "has disk=hdd",
            "drop the nodeSelector",
        ),
        (
            [node("n1"), owned("x", "n1", **PORT), pod("p", **PORT)],
            "host port 80",
            "held by default/x",
            "drop the pod's host ports",
        ),
        (
            [node("n1", zone="a"), owned("x", "n1"), pod("p", affinity={"podAntiAffinity": {REQUIRED: [WEB]}})],
            "anti-affinity to app=web by zone",
            "default/x is on n1",
            "make the anti-affinity",
        ),
        (
            [node("n1", zone="a"), owned("x", "n1", affinity={"podAntiAffinity": {REQUIRED: [WEB]}}), web()],
            "another pod's anti-affinity to app=web by zone",
            "default/x is on n1",
            "remove default/x",
        ),
        (
            [node("n1", zone="a"), pod("p", affinity={"podAffinity": {REQUIRED: [WEB]}})],
            "pod affinity to app=web by zone",
            "no such pod in zone=a",
            "make the pod affinity",
        ),
        (
            [
                node("n1", zone="a"),
                node("n2", "0", zone="b"),
                owned("x", "n1"),
                web(topologySpreadConstraints=[{**WEB, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]),
            ],
            "spread by zone, maxSkew 1",
            "a has 1, b has 0",
            "raise maxSkew to 2",
        ),
        ([node("n1"), owned("x", "n1", "4"), pod("p")], "insufficient cpu", "0 of 4 free", "add a node like n1"),
    ],
)
def test_the_specifics_and_the_smallest_change(objects, cause, detail, change):
    answer = ask("explain", objects, "p")
    [miss] = next(each for each in answer["nodes"] if each["name"] == "n1")["details"]
    assert (miss["cause"], answer["exit"]) == (cause, 1)
    assert detail in miss["detail"]
    assert answer["remedies"][0]["change"].startswith(change)


def test_the_nearest_miss_is_first_and_hidden_causes_are_shown():
    cordoned = with_spec(node("a", "1"), unschedulable=True)
    answer = ask("explain", [cordoned, node("b", "1"), node("c", "3"), pod("p", "4")], "default/p")
    assert [(each["name"], each["reasons"], len(each["details"])) for each in answer["nodes"]] == [
        ("c", ["Insufficient cpu"], 1),
        ("b", ["Insufficient cpu"], 1),
        ("a", ["node(s) were unschedulable"], 2),
    ]


def test_a_change_that_would_not_work_is_not_offered():
    # Without the selector, the pod would count the other zone, and break its skew.
    spread = [{**WEB, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]
    objects = [
        node("n1", zone="a"),
        node("n2", "0", zone="b"),
        owned("x", "n1"),
        web(nodeSelector={"disk": "ssd"}, topologySpreadConstraints=spread),
    ]
    answer = ask("explain", objects, "p")
    assert answer["remedies"] == []
    assert answer["notes"] == ["No node has the label disk."]


def test_more_replicas_than_domains():
    replicas = workload("Deployment", "web", 3, affinity={"podAntiAffinity": {REQUIRED: [WEB]}})
    answer = ask("explain", [node("n1", zone="a"), node("n2", zone="b"), replicas], "web-2")
    assert answer["remedies"][0]["change"] == "make the anti-affinity to app=web by zone preferred"
    [note] = answer["notes"]
    assert note.startswith("3 replicas must each have their own zone") and note.endswith("only 2.")


def test_a_tie_is_told_from_a_win():
    objects = [node("n1"), node("n2"), node("n3", "2"), pod("first"), pod("second")]
    assert [ask("explain", objects, name)["ties"] for name in ("first", "second")] == [1, 0]


def test_every_pod_gets_the_answer_that_place_gives():
    for each in placements("-f", EXAMPLE, "--scores"):
        answer, scores = ask("explain", [], each["pod"], "-f", EXAMPLE), each.pop("scores", None)
        assert answer["placements"] == [each]
        if scores:
            feasible = [node for node in answer["nodes"] if node["feasible"]]
            assert [node["name"] for node in feasible] == scores["nodes"]
            assert {plugin: [node["scores"][plugin] for node in feasible] for plugin in scores["plugins"]} == scores[
                "plugins"
            ]


def test_a_running_pod_is_tried_again_without_itself():
    answer = ask("explain", [node("n1"), owned("x", "n1", "4")], "x")
    assert (answer["placements"][0]["node"], answer["exit"]) == ("n1", 0)
    assert "running on n1" in answer["notes"][0]


def test_an_unknown_pod_gets_a_suggestion():
    done = run_on("explain", [node("n1"), workload("Deployment", "web")], "web")
    assert done.returncode == 2
    assert "did you mean default/web-0?" in done.stderr


def test_a_remedy_changes_only_the_term_that_it_names():
    def avoiding(*apps):
        terms = [{"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": a}}} for a in apps]
        made = pod("p", affinity={"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}})
        objects = [node("n1"), owned("a", "n1", owner="a"), owned("b", "n1", owner="b"), made]
        return [each["change"] for each in ask("explain", objects, "pod/p")["remedies"]]

    assert "make the anti-affinity to app=a by kubernetes.io/hostname preferred" in avoiding("a")
    assert avoiding("a", "b") == ["add a node like n1"]


def test_an_unbound_claim_is_named_with_its_missing_class():
    spec = {"storageClassName": "gp", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": spec}
    user = pod("p", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
    notes = ask("explain", [node("n1"), claim, user], "p")["notes"]
    assert notes == ["Claim data has no volume: StorageClass gp is not in the input."]
