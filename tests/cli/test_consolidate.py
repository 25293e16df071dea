import json
import re
import shlex

import pytest

from berthbench import cli, consolidation, measure
from berthbench.small_clusters import SmallCluster
from command import BUILD, ask, dumped, node, owned, pod, resource, run_on, running, workload
from devices import CLASS, FROM_TEMPLATE, gpus, taken
from lab import device_objects as make
from moves import annotated, budget, claim_on, gang, mounting, moves

AUTOSCALER = "cluster-autoscaler.kubernetes.io/"
SCRATCH = {"volumes": [{"name": "tmp", "emptyDir": {}}]}
WEB = owned("web-0", "n1")
SPARE = node("spare", "16")


def kept(answer):
    return {each["node"]: each["reason"] for each in answer["kept"]}


def consolidate_n1(objects, *flags, n1=None):
    return ask("consolidate", [n1 or node("n1"), SPARE, *objects], "-l", "kubernetes.io/hostname=n1", *flags)


@pytest.mark.parametrize(
    ("objects", "reason"),
    [
        ([annotated(WEB, {AUTOSCALER + "safe-to-evict": "false"})], "safe-to-evict=false"),
        ([annotated(WEB, {AUTOSCALER + "safe-to-evict": "on-completion"})], "safe-to-evict=on-completion"),
        ([annotated(WEB, {"karpenter.sh/do-not-disrupt": "true"})], "web-0 is annotated karpenter.sh/do-not-disrupt"),
        ([annotated(WEB, {"karpenter.sh/do-not-disrupt": "1h30m"})], "do-not-disrupt"),
        ([annotated(WEB, {"karpenter.sh/do-not-evict": "true"})], "do-not-evict"),
        ([annotated(owned("agent", "n1", kind="DaemonSet"), {"karpenter.sh/do-not-disrupt": "true"})], "agent"),
        ([pod("bare", nodeName="n1")], "bare has no controller"),
        ([owned("cache", "n1", **SCRATCH)], "--delete-emptydir-data"),
        ([annotated(owned("cache", "n1", **SCRATCH), {AUTOSCALER + "safe-to-evict-local-volumes": "a,b"})], "emptyDir"),
        ([WEB, budget("web", minAvailable=1)], "disruption budget web"),
        (claim_on("data", "kubernetes.io/hostname", "n1"), "claim default/data"),
        (gang("g", 2, WEB, owned("web-1", "spare")), "gang g cannot spare default/web-0"),
        ([owned("web-0", "n1", nodeSelector={"kubernetes.io/hostname": "n1"})], "didn't match Pod's node affinity"),
        ([{**pod("next"), "status": {"nominatedNodeName": "n1"}}], "default/next is nominated"),
        (
            [
                resource("Job", "web", "batch/v1", spec={**workload("Job", "web")["spec"], "backoffLimit": 0}),
                owned("web-0", "n1", kind="Job"),
            ],
            "backoffLimit",
        ),
        (
            [owned("web-0", "n1", tolerations=[{"operator": "Exists"}]), owned("big", "spare", "14")],
            "tolerates a cordon",
        ),
        ([owned("web-0", "n1", "3", priority=9), owned("big", "spare", "14"), node("n3", "2")], "would preempt"),
    ],
)
def test_what_keeps_a_node(objects, reason):
    answer = consolidate_n1(objects)
    assert (answer["removable"], answer["commands"], answer["exit"]) == ([], [], 0)
    assert reason in kept(answer)["n1"]


@pytest.mark.parametrize(
    "n1",
    [
        annotated(node("n1"), {AUTOSCALER + "scale-down-disabled": "true"}),
        annotated(node("n1"), {"karpenter.sh/do-not-disrupt": "true"}),
        annotated(node("n1"), {"karpenter.sh/do-not-consolidate": "true"}),
        node("n1", **{"node-role.kubernetes.io/control-plane": ""}),
    ],
)
def test_a_node_may_keep_itself(n1):
    assert re.match("it is (annotated|part of the control plane)", kept(consolidate_n1([], n1=n1))["n1"])


@pytest.mark.parametrize(
    ("objects", "flags"),
    [
        ([annotated(WEB, {"karpenter.sh/do-not-disrupt": "false"})], []),
        ([WEB, annotated(owned("agent", "n1", kind="DaemonSet"), {AUTOSCALER + "safe-to-evict": "false"})], []),
        ([owned("web-0", "n1", **SCRATCH)], ["--delete-emptydir-data"]),
        ([annotated(owned("web-0", "n1", **SCRATCH), {AUTOSCALER + "safe-to-evict": "true"})], []),
        ([annotated(owned("web-0", "n1", **SCRATCH), {AUTOSCALER + "safe-to-evict-local-volumes": "a,tmp"})], []),
        ([WEB, owned("web-1", "n1"), budget("web", maxUnavailable=1)], []),
        (gang("g", 2, WEB, owned("web-1", "n1")), []),
        (gang("g", 2, WEB, owned("web-1", "spare"), owned("web-2", "spare")), []),
    ],
)
def test_what_does_not(objects, flags):
    answer = consolidate_n1(objects, *flags)
    assert (answer["removable"], moves(answer)[0]) == (["n1"], ("web-0", "n1", "spare"))
    assert ("--delete-emptydir-data" in answer["commands"][1]) == ("emptyDir" in json.dumps(objects))


def test_a_templates_mark_keeps_the_node_of_a_pod_that_is_yet_to_be_made():
    web = workload("Deployment", "web", 0, nodeSelector={"kubernetes.io/hostname": "n1"})
    web["spec"]["template"]["metadata"]["annotations"] = {"karpenter.sh/do-not-disrupt": "true"}
    assert "do-not-disrupt" in kept(consolidate_n1([web], "--scale=deploy/web=1"))["n1"]


def test_a_pod_stays_in_its_volumes_zone():
    nodes = [node("a1", zone="a"), node("a2", "8", zone="a"), node("b1", "16", zone="b")]
    objects = [*nodes, *claim_on("data", "zone", "a"), owned("db", "a1", **mounting("data")), owned("web", "b1")]
    answer = ask("consolidate", objects)
    assert len(answer["removable"]) == 2
    assert "b1" in answer["removable"]


@pytest.mark.parametrize("spare", [0, 1])
def test_a_pod_needs_a_device_elsewhere(spare):
    train = owned("t", "n1", **FROM_TEMPLATE)
    train["status"] = {"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "t-x"}]}
    claim = make.allocated_gpus("t-x", "n1", ["gpu-0"], "t")
    claim["metadata"]["ownerReferences"] = [{"kind": "Pod", "name": "t", "uid": "t", "controller": True}]
    devices = [CLASS, make.template("gpus", make.gpus(1)), gpus("n1", 1), gpus("spare", spare)]
    answer = consolidate_n1([*devices, train, claim])
    assert (answer["removable"], taken(answer)) == (["n1"] * spare, ["spare/gpu-0"] * spare)


def test_a_pod_that_cannot_be_modelled_keeps_its_node_and_fails_the_run():
    group, member = gang("g", 2, WEB)
    group = {**group, "apiVersion": "scheduling.volcano.sh/v1beta1", "spec": {"networkTopology": {"mode": "hard"}}}
    answer = consolidate_n1([group, member])
    assert (answer["exit"], answer["removable"]) == (1, [])
    assert "default/web-0 would not run" in kept(answer)["n1"]


def test_a_dumps_pending_pod_is_placed_before_anything_moves():
    ssd = {"nodeSelector": {"disk": "ssd"}}
    objects = [node("n1", disk="ssd"), node("n2", "5", disk="ssd"), node("n3", "3"), owned("db", "n1", "3", **ssd)]
    only_n1 = ["-l", "kubernetes.io/hostname=n1"]
    assert ask("consolidate", [*objects, pod("next", "3")], *only_n1)["removable"] == ["n1"]
    assert ask("consolidate", [*objects, dumped(pod("next", "3"))], *only_n1)["removable"] == []


@pytest.mark.parametrize("flag", [["-l", ""], ["--effort", "nan"]])
def test_a_value_that_says_nothing_is_refused(flag):
    assert run_on("consolidate", [SPARE], *flag).returncode == 2


def test_room_remains_for_the_pending_pods_that_fit():
    objects = [*(node(f"n{index}") for index in range(4)), WEB, workload("Deployment", "new", 2, "3"), pod("huge", "9")]
    answer = ask("consolidate", objects)
    assert (len(answer["removable"]), answer["exit"]) == (2, 0)
    assert answer["warnings"] == ["the answer leaves out 1 pending pod for which there is no free room even now"]


def test_a_budget_counts_what_a_what_if_has_stranded():
    pinned = {"nodeSelector": {"disk": "ssd"}}
    nodes = [node("n1", disk="ssd"), node("n2", disk="ssd")]
    status = {"disruptionsAllowed": 1, "currentHealthy": 2, "desiredHealthy": 1}
    objects = [*nodes, *running("ReplicaSet", "web", ["n1", "n2"], "3", **pinned)]
    answer = ask("consolidate", [*objects, {**budget("web", minAvailable=1), "status": status}], "--remove-nodes=n2")
    assert "needs 1 healthy pods and has 1" in kept(answer)["n1"]
    assert answer["exit"] == 1


def test_a_tight_plan_evicts_pod_by_pod():
    """The small pod would take the emptier node, which is the only one for the large pod."""
    others = [pod("x", "1", nodeName="n2"), pod("y", "2", nodeName="n3")]
    answer = ask(
        "consolidate", [node("n1"), node("n2"), node("n3"), owned("large", "n1", "3"), owned("small", "n1"), *others]
    )
    assert (answer["robustness"], moves(answer)) == ("podByPod", [("large", "n1", "n2"), ("small", "n1", "n3")])
    assert answer["commands"] == [
        "kubectl cordon n1",
        "kubectl label --namespace=default pod/large berth/evict=true",
        "kubectl drain n1 --pod-selector=berth/evict=true --ignore-daemonsets",
        "kubectl drain n1 --ignore-daemonsets",
        "kubectl delete node/n1",
    ]


def test_a_tie_that_would_strand_a_later_pod_is_settled_by_a_cordon():
    nodes = [node("n1"), node("n2", "2", pool="new"), node("n3", "2", pool="new", disk="ssd")]
    running = [owned("a", "n1", "2"), owned("b", "n1", "2", owner="db", nodeSelector={"disk": "ssd"})]
    answer = ask("consolidate", [*nodes, *running], "-l", "!pool")
    assert (answer["robustness"], moves(answer)) == ("podByPod", [("a", "n1", "n2"), ("b", "n1", "n3")])
    assert (answer["commands"][0], answer["commands"][3]) == ("kubectl cordon n1 n3", "kubectl uncordon n3")


def test_a_plan_that_was_not_sampled_says_so():
    assert consolidate_n1([WEB])["robustness"] == "robust"
    assert consolidate_n1([WEB], "--effort=0")["robustness"] == "unchecked"


@pytest.mark.parametrize(("name", "word"), [("a b;$(x)'", "a b;$(x)'"), ("--all", "node/--all")])
def test_a_name_stays_one_word_of_a_command(name, word):
    answer = ask("consolidate", [node(name)])
    assert [shlex.split(each)[2] for each in answer["commands"]] == [word, word, f"node/{name}"]


def test_commands_are_listed_whole_or_not_at_all():
    assert run_on("consolidate", [node(f"n{index}") for index in range(40)]).stdout.count("kubectl drain") == 40
    many = [node(f"n{index}") for index in range(300)]
    assert "kubectl" not in run_on("consolidate", many).stdout
    assert run_on("consolidate", many, "-o", "wide").stdout.count("kubectl drain") == 300


def test_the_page_shows_a_removed_node_as_absent():
    page = run_on("consolidate", [node("n1"), SPARE, WEB, pod("bare", nodeName="spare")], "-o", "html").stdout
    data = json.loads(re.search('<script id="data"[^>]*>(.*?)</script>', page)[1])
    assert {name: [load and load[2] for load in loads] for name, _, _, _, *loads in data["nodes"]} == {
        "n1": [1, None],
        "spare": [1, 2],
    }


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["-l", "pool=none"], "no node matches"), (["--effort=-1"], "--effort"), (["--for", ""], "--for")],
)
def test_bad_usage(flags, message):
    done = run_on("consolidate", [node("n1")], *flags)
    assert done.returncode == 2
    assert message in done.stderr


def test_threads_change_nothing():
    objects = list(SmallCluster(9).manifests())
    one, two = (ask("consolidate", objects, f"--threads={count}") for count in (1, 2))
    assert one["commands"] == two["commands"] != []


def test_the_benchmark_runs_and_small_clusters_get_the_best_plan(tmp_path):
    results = tmp_path / "results.json"
    common = [f"--berth={BUILD / 'berth'}", f"--cache={tmp_path}", f"--json={results}", "--repeat=1"]
    (tmp_path / "openb_node_list_all_node.csv").write_text(
        "sn,cpu_milli,memory_mib,gpu\n" + "".join(f"n{index},8000,8000,2\n" for index in range(4))
    )
    (tmp_path / "openb_pod_list_default.csv").write_text(
        "name,cpu_milli,memory_mib,num_gpu\n" + "".join(f"p{index},1000,1000,1\n" for index in range(9))
    )
    assert cli.main(["consolidate", *common, "--nodes=4", "--clusters=15", f"--openb={tmp_path}"]) == 0
    figures = {row["figure"]: row["value"] for row in json.loads(results.read_text())["results"]}
    assert figures["small clusters: as many nodes as the best drain"] == "15 of 15"
    assert figures["openb: nodes removed, and pods moved"] == "2, 2"
    assert figures["openb: most that total resources allow"] == "2"


def test_a_plan_that_a_drain_contradicts_gets_no_figure(monkeypatch):
    monkeypatch.setattr(consolidation, "_drain", lambda *_: None)
    with pytest.raises(measure.WrongAnswer):
        list(consolidation.against_exhaustive_search(BUILD / "berth", range(1, 2)))
