import pytest

from command import ask, node, owned, pod, run_on

CLUSTER = [
    node("n1", rack="a"),
    node("n2", rack="a"),
    node("n3", rack="b"),
    node("spare", "1"),
    *(owned(f"web-{index}", "n1") for index in range(4)),
    owned("web-4", "n2", "2"),
    pod("bare", nodeName="n3"),
    pod("pending", "3"),
]


def counts(answer):
    return [(each["domain"], each["displaced"], each["stranded"], each["lost"]) for each in answer["scenarios"]]


def test_the_worst_loss_is_first():
    answer = ask("sweep", CLUSTER, "--by", "rack")
    assert (counts(answer), answer["exit"]) == ([("a", 5, 1, 0), ("b", 1, 1, 1)], 1)
    assert [each["pod"] for each in answer["placements"] if not each["node"]] == ["default/web-4"]
    assert "the 1 node without that label" in run_on("sweep", CLUSTER, "--by", "rack").stderr


def test_shards_add_up():
    def sweep(shard):
        return counts(ask("sweep", CLUSTER, "--by", "kubernetes.io/hostname", "--shard", shard))

    assert sorted(each for index in range(5) for each in sweep(f"{index}/5")) == sorted(sweep("0/1"))
    assert len(sweep("0/1")) == 4


def test_what_if_pods_take_their_room_first():
    objects = [
        node("n1", "2", rack="a"),
        node("n2", "1", rack="b"),
        node("n3", "1", rack="c"),
        owned("x", "n1"),
        owned("y", "n3"),
    ]
    assert counts(ask("sweep", objects, "--by=rack", "--remove-nodes=n1")) == [("b", 1, 1, 0), ("c", 1, 1, 0)]


@pytest.mark.parametrize("flags", [[], ["--by=row"], ["--by=rack", "--shard=2/2"], ["--by=rack", "--shard=1"]])
def test_bad_usage(flags):
    assert run_on("sweep", CLUSTER, *flags).returncode == 2
