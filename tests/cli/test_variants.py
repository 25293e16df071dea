"""`compare` over ranges, `size`, and the flags that they share with `place`."""

import json
import os
import pty
import signal
import subprocess
import time

import pytest

from command import BUILD, ROOT, ask, by_name, node, owned, pod, resource, run, run_on, running, workload

GPU_CLUSTER = ROOT / "configs/questions/gpu-cluster.yaml"
CONFIGS = [f"--config={ROOT / 'configs' / name}.yaml" for name in ("default", "gpu-packing", "bin-packing")]
RANGES = ["--add-nodes=small-1=0..2:2", "--weight=PodTopologySpread=0..4:4", "--shuffles=2"]


def answer_of(*arguments, **options):
    done = run(*arguments, "-f", GPU_CLUSTER, "-o", "json", **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def totals_of(answer):
    nodes = [each["node"] for each in answer["placements"]]
    return len(nodes) - nodes.count(None), nodes.count(None), len(set(nodes) - {None})


def test_each_variant_is_what_place_gives_with_its_flags():
    answer = answer_of("compare", *CONFIGS, *RANGES)
    assert (len({tuple(each["flags"]) for each in answer["variants"]}), answer["handedBack"]) == (24, 0)
    assert answer["checked"] >= 12
    for each in answer["variants"]:
        assert totals_of(answer_of("place", *each["flags"])) == (each["placed"], each["unplaced"], each["nodesUsed"])


def test_the_flags_of_a_variant_include_a_scale():
    [variant] = answer_of("compare", "--scale=deploy/notebook=1")["variants"]
    assert totals_of(answer_of("place", *variant["flags"])) == (
        variant["placed"],
        variant["unplaced"],
        variant["nodesUsed"],
    )
    assert variant["placed"] + variant["unplaced"] == 6


@pytest.mark.ptx
def test_the_compiled_kernel_gives_the_cpus_hashes():
    on_cuda = answer_of("compare", *CONFIGS, *RANGES, "--backend=cuda", program="berth-ptx")
    assert on_cuda["backend"] == "cuda"
    assert on_cuda["variants"] == answer_of("compare", *CONFIGS, *RANGES)["variants"]


@pytest.mark.ptx
@pytest.mark.parametrize(("shuffles", "tries_the_gpu"), [(499, False), (500, True)])
def test_auto_tries_the_gpu_only_for_many_variants(shuffles, tries_the_gpu):
    many = [node("n"), workload("Deployment", "web", 41_000)]
    stdin = "\n".join(map(json.dumps, many)).encode()
    arguments = ("compare", "-f", "-", "-o", "json", f"--shuffles={shuffles}")
    done = run(*arguments, stdin=stdin, program="berth-ptx", env={"BERTH_PTX_FAULT": "launch"})
    answer = json.loads(done.stdout)
    assert (answer["backend"], len(answer["variants"])) == ("cpu", shuffles)
    assert ("the GPU failed" in done.stderr) == tries_the_gpu


def test_a_variant_that_may_preempt_is_handed_back_and_counted():
    objects = [node("a"), owned("low", "a", "3"), pod("high", "2", priority=10)]
    answer = ask("compare", objects, "--add-nodes=a=0..2")
    assert (answer["handedBack"], answer["handedBackBecause"]) == (1, {"a pod that does not fit may preempt": 1})
    assert [(each["placed"], each["fits"]) for each in answer["variants"]] == [(1, False), (1, True), (1, True)]
    assert "had to take 1 variant, because a pod" in run_on("compare", objects, "--add-nodes=a=0..2").stdout


def test_added_nodes_bring_their_daemon_sets_only_where_they_are_added():
    objects = [node("a"), *running("DaemonSet", "agent", ["a"], "3"), workload("Deployment", "web", 3)]
    answer = ask("compare", objects, "--add-nodes=a=0..3")
    assert [(each["placed"], each["unplaced"]) for each in answer["variants"]] == [(1, 2), (3, 1), (5, 0), (6, 0)]
    assert answer["handedBack"] == 0


def test_repack_moves_only_the_pods_that_a_controller_would_remake():
    objects = [node("a"), node("b"), node("c"), *running("Deployment", "web", ["a", "b"]), pod("bare", nodeName="c")]
    objects += running("DaemonSet", "agent", ["a", "b", "c"])
    [variant] = ask("compare", objects, "--repack", CONFIGS[2])["variants"]
    assert (variant["placed"], variant["nodesUsed"]) == (2, 1)
    assert set(by_name(ask("place", objects, *variant["flags"]))) == {"web-0", "web-1"}


def test_a_shuffle_keeps_priorities_and_workloads_together():
    objects = [node("a", "99"), pod("urgent", priority=5), *(workload("Deployment", name, 2) for name in "xyz")]
    orders = {tuple(by_name(ask("place", objects, f"--shuffle={seed}"))) for seed in range(1, 13)}
    assert len(orders) > 3
    assert all(order[0] == "urgent" and all(order[i][0] == order[i + 1][0] for i in (1, 3, 5)) for order in orders)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--add-nodes=a=5..2"], "A <= B"),
        (["--add-nodes=a=..2"], "A..B"),
        (["--add-nodes=a=1.."], "A..B"),
        (["--weight=NodeResourcesFit=1..5:0"], "a step of at least 1"),
        (["--weight=NodeResourcesFit=-1..5"], "0 <= A"),
        (["--weight=NodeResourcesFit=1..2", "--weight=NodeResourcesFit=3"], "is given twice"),
        (["--shuffles=0"], "--shuffles: must be a whole number of at least 1"),
        (["--shuffle=99999999999999999999999"], "--shuffle: must be a whole number"),
        (["--shuffles=1000001"], "limit of 1000000 variants"),
        (["--shuffles=1001", "--add-nodes=a=1..1000"], "limit of 1000000 variants"),
        (["--add-nodes=a=0..9223372036854775807"], "limit of 1000000 variants"),
    ],
)
def test_a_bad_range_is_refused_before_the_input_is_read(flags, cause):
    done = run("compare", *flags, "-f", "/no/such/file")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "--weight=NodeResources=1..2"], "is not one of"),
        (["compare", "--weight=NodeResourcesFit=999990..1000000"], "add up to more than"),
        (["compare", "--add-nodes=big-1=0..1", "--cordon=big-1-new-0"], "no node is named"),
        (["place", "--weight=NodeResourcesFit=1..2"], "PLUGIN=N"),
        (["size", "--offer=big-1"], "NODE=PRICE"),
        (["size", "--offer=big-1=0"], "NODE=PRICE"),
        (["size", "--offer=big-1=nan"], "NODE=PRICE"),
        (["size", "--offer=huge-1=3"], "no node is named"),
    ],
)
def test_a_flag_that_cannot_apply_is_named(arguments, cause):
    done = run(*arguments, "-f", GPU_CLUSTER)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_ctrl_c_after_the_progress_bar_prints_what_is_finished(tmp_path):
    objects = [*(node(f"n{i}", "100") for i in range(100)), workload("Deployment", "web", 10_000)]
    (tmp_path / "cluster.json").write_text("\n".join(map(json.dumps, objects)))
    terminal, its_stderr = pty.openpty()
    command = [BUILD / "berth", "compare", "--shuffles=1000000", "--backend=cpu", "-f", tmp_path, "-o", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=its_stderr) as process:
        os.close(its_stderr)
        shown, deadline = b"", time.monotonic() + 100
        while b"Comparing [" not in shown and time.monotonic() < deadline:
            shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=100)[0])
    os.close(terminal)
    assert process.returncode == 1
    assert 0 < len(answer["variants"]) < 1_000_000
    assert f"interrupted after {len(answer['variants'])} of 1000000 variants" in answer["warnings"]


def test_size_gives_flags_with_which_everything_fits():
    answer = answer_of("size", "--offer=big-1=30", "--offer=small-1=9.5", CONFIGS[1])
    assert (answer["fleet"], answer["price"], answer["lowerBound"]) == ([{"like": "small-1", "count": 1}], 9.5, 9.5)
    assert totals_of(answer_of("place", *answer["flags"]))[1] == 0


def test_size_counts_daemon_sets_and_reads_an_offer_from_a_file(tmp_path):
    (tmp_path / "large.json").write_text(json.dumps(node("large", "8")))
    objects = [node("a"), *running("DaemonSet", "agent", ["a"], "3"), workload("Deployment", "web", 6)]
    answer = ask("size", objects, "--offer=a=1", f"--offer={tmp_path / 'large.json'}=3")
    assert answer["fleet"] == [{"like": str(tmp_path / "large.json"), "count": 1}]
    assert ask("place", objects, *answer["flags"])["exit"] == 0
    assert ask("capacity", objects, f"--grow={tmp_path / 'large.json'}")["nodesNeeded"] == 1


def test_size_counts_spreading_and_gangs():
    zone = "topology.kubernetes.io/zone"
    spread = {"topologyKey": zone, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
    web = workload(
        "Deployment",
        "web",
        4,
        "4",
        topologySpreadConstraints=[{**spread, "labelSelector": {"matchLabels": {"app": "web"}}}],
    )
    nodes = [node("a", **{zone: "east"}), node("b", **{zone: "west"})]
    offers = ["--offer=a=1", "--offer=b=5"]
    assert ask("size", [*nodes, web], *offers)["price"] == 6

    group = resource("PodGroup", "team", "scheduling.x-k8s.io/v1alpha1", spec={"minMember": 3})
    group["metadata"]["annotations"] = {"berth/topology-key": zone}
    team = workload("Deployment", "team", 3, "4")
    team["spec"]["template"]["metadata"]["labels"]["scheduling.x-k8s.io/pod-group"] = "team"
    assert ask("size", [*nodes, group, team], *offers)["fleet"] == [{"like": "a", "count": 2}]


def test_size_says_when_no_offer_helps():
    answer = ask("size", [node("a"), pod("wide", "5")], "--offer=a=1")
    assert (answer["exit"], answer["fleet"], answer["price"]) == (1, None, None)
