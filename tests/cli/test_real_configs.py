"""berth takes the configurations that kube-scheduler starts with, and refuses the others."""

import pytest

from command import node, place_objects, pod, run

HEAD = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "config.yaml").write_text(HEAD + text, encoding="utf-8")
        return ["--config", tmp_path / "config.yaml"]

    return write


def plugins(text):
    return f"profiles: [{{plugins: {{{text}}}}}]"


def arguments(plugin, text):
    return f"profiles: [{{pluginConfig: [{{name: {plugin}, args: {{{text}}}}}]}}]"


def gang(name, size):
    group = {"apiVersion": "scheduling.x-k8s.io/v1alpha1", "kind": "PodGroup", "metadata": {"name": name}}
    members = [pod(f"{name}-{index}") for index in range(size)]
    for each in members:
        each["metadata"]["labels"] = {"scheduling.x-k8s.io/pod-group": name}
    return [{**group, "spec": {"minMember": size}}, *members]


ENABLED = "enabled: [{name: Coscheduling}]"


@pytest.mark.parametrize(
    "text",
    [
        plugins(f"multiPoint: {{{ENABLED}, disabled: [{{name: PrioritySort}}]}}"),
        plugins(f"multiPoint: {{{ENABLED}}}, queueSort: {{disabled: [{{name: PrioritySort}}]}}"),
        plugins(f"multiPoint: {{{ENABLED}}}, queueSort: {{{ENABLED}, disabled: [{{name: '*'}}]}}"),
        plugins(", ".join(f"{point}: {{{ENABLED}}}" for point in ("preFilter", "postFilter", "reserve", "permit"))),
        arguments("Coscheduling", "permitWaitingTimeSeconds: 10"),
    ],
)
def test_coscheduling_places_whole_gangs(config, text):
    answers = place_objects([node("n1"), *gang("a", 2), *gang("b", 3)], *config(text))
    assert [each["node"] for each in answers] == ["n1", "n1", None, None, None]


def test_added_affinity_takes_any_weight(config):
    terms = [
        f"{{weight: {weight}, preference: {{matchExpressions: [{{key: {key}, operator: Exists}}]}}}}"
        for key, weight in (("a", 0), ("b", 250), ("c", 1000))
    ]
    flags = config(arguments("NodeAffinity", f"addedAffinity: {{{PREFERRED}: [{', '.join(terms)}]}}"))
    [answer] = place_objects([*(node(key, **{key: "x"}) for key in "abc"), pod("p")], "--scores", *flags)
    assert (answer["node"], answer["scores"]["plugins"]["NodeAffinity"]) == ("c", [0, 2 * 25, 2 * 100])


SOFT = "maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway"


@pytest.mark.parametrize(
    "text",
    [
        "---\n",
        "---\n# Source: empty.yaml\n---\n",
        "leaderElection: {retryPeriod: 500000\u00b5s, renewDeadline: 501ms, resourceLock: leases}",
        "clientConnection: {qps: 100, burst: 200}",
        arguments("PodTopologySpread", f"defaultingType: List, defaultConstraints: [{{{SOFT}, minDomains: 3}}]"),
    ],
)
def test_accepted(config, text):
    assert place_objects([node("n1"), pod("p")], *config(text))[0]["node"] == "n1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (plugins("multiPoint: {enabled: [{name: CapacityScheduling}]}"), 'there is no plugin "CapacityScheduling"'),
        (plugins(f"score: {{{ENABLED}}}"), "Coscheduling does not run at this point"),
        (plugins(f"multiPoint: {{{ENABLED}}}, queueSort: {{disabled: [{{name: '*'}}]}}"), "needs one plugin"),
        ("leaderElection: {retryPeriod: 500000\u00b5s, renewDeadline: 500ms}", "longer than retryPeriod"),
        ("leaderElection: {leaderElected: false}", "leaderElected: unknown field"),
        ("clientConnection: {kubeConfig: a}", "kubeConfig: unknown field"),
        ("extenders: [{managedResources: [{name: a.io/b, ignoreByScheduler: true}]}]", "ignoreByScheduler: unknown"),
        ("extenders: [{tlsConfig: {caFile: absent.crt}}]", "caFile: there is no file absent.crt"),
        ("parallelism: 1\nparallelism: 2\n", 'config.yaml:4: "parallelism" is given twice'),
        ("---\nprofiles: []\n", "unexpected text after the document"),
        (
            arguments("NodeAffinity", f"addedAffinity: {{{PREFERRED}: [{{preference: {{matchLabels: {{}}}}}}]}}"),
            "matchLabels: unknown field",
        ),
        (
            arguments("PodTopologySpread", f"defaultingType: List, defaultConstraints: [{{{SOFT}, minDomain: 3}}]"),
            "minDomain: unknown field",
        ),
    ],
)
def test_refused(config, text, message):
    done = run("place", "-f", "-", *config(text))
    assert done.returncode == 2
    assert message in done.stderr
