"""Whatever could let a pod seem to fit, unchecked, is pointed out."""

import pytest

from command import node, owned, pod, run, run_on

RUNNING = [node("n1"), owned("old", "n1")]


def other(version, kind, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": "x"}, **fields}


def with_container(**fields):
    made = pod("p")
    made["spec"]["containers"][0].update(fields)
    return made


@pytest.mark.parametrize(
    ("made", "warning"),
    [
        (with_container(requests={"cpu": "9"}), "containers[0].requests: is ignored; it belongs in resources"),
        (with_container(tolerations=[]), "containers[0].tolerations: is ignored; it belongs beside containers"),
        (pod("p", nodeAffinity={}), "spec.nodeAffinity: is ignored; it belongs in affinity"),
        (pod("p", affinity={"nodeAffinity": {"requiredDuringScheduling": {}}}), "nodeAffinity has only required"),
        (other("scheduling.x-k8s.io/v1alpha1", "PodGroup", spec={"minMembers": 2}), 'did you mean "minMember"?'),
        (other("policy/v1", "PodDisruptionBudget", spec={"minAvaliable": 2}), 'did you mean "minAvailable"?'),
        (other("autoscaling/v2", "HorizontalPodAutoscaler"), "future pods of HorizontalPodAutoscaler x"),
        (other("kustomize.config.k8s.io/v1beta1", "Kustomization"), "pipe in `kubectl kustomize`"),
        (other("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration"), "unless given with --config"),
    ],
)
def test_one_warning_names_it(made, warning):
    [line] = run_on("place", [*RUNNING, made]).stderr.splitlines()
    assert warning in line


def test_fields_that_berth_has_no_use_for_pass_in_silence():
    made = with_container(ports=[{"name": "http", "containerPort": 80}], env=[], volumeMounts=[])
    made["spec"].update(restartPolicy="Never", hostPID=True, volumes=[{"name": "a", "image": {"reference": "b"}}])
    assert run_on("place", [*RUNNING, made, other("v1", "PersistentVolumeList", items=None)]).stderr == ""


@pytest.mark.parametrize(
    ("made", "error"),
    [
        (other("apps/v1", "Deploymnet"), 'kind: must be spelt "Deployment"'),
        (other("apps/v1", "\uff24eployment"), "kind: must have only ASCII letters"),
        (other("app/v1", "Deployment"), "apiVersion: must be apps/v1"),
        (other("v1", "Job"), "apiVersion: must be batch/v1"),
        (pod("p", "8", resources={"requests": {"cpu": "1"}}), "requests.cpu: must be at least the containers' 8"),
    ],
)
def test_what_the_api_server_would_refuse_is_an_error(made, error):
    done = run_on("place", [*RUNNING, made])
    assert (done.returncode, error in done.stderr) == (2, True), done.stderr


POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: main\n    resources: {}\n"
LIST = "apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Node, metadata: {name: n1}}\n"


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (POD + POD, 2, ':8: not valid YAML: "apiVersion" is given twice; is a --- missing?'),
        (f"{LIST}kind: List\n" * 2, 2, "is a --- missing?"),
        (LIST, 2, "was the file cut short?"),
        (POD + "    resources: {}\n", 1, ':8: "resources" is given twice, and only the last counts'),
    ],
)
def test_yaml_that_would_lose_a_part(text, status, message):
    done = run("place", "-f", "-", stdin=text.encode())
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr
