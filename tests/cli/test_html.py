"""The page, as headless Chromium shows it."""

import html
import re
import subprocess
import urllib.parse

import pytest

from command import EXAMPLE, ROOT, node, pod, run, run_on


@pytest.fixture
def show(tmp_path):
    def render(page, search):
        (tmp_path / "page.html").write_text(page)
        flags = ["--no-sandbox", "--disable-gpu", "--disable-background-networking", f"--user-data-dir={tmp_path}"]
        address = f"{(tmp_path / 'page.html').as_uri()}#{urllib.parse.quote(search)}"
        done = subprocess.run(
            ["chromium", "--headless", *flags, "--dump-dom", address],
            capture_output=True,
            text=True,
            timeout=120,
            check=True,
        )
        return re.sub(r'<script.*?</script>| class=""', "", done.stdout, flags=re.S)

    return render


@pytest.mark.parametrize(
    "question",
    [
        ["place", "--remove-nodes=worker-2"],
        ["explain", "shop/recommender-2"],
        ["drain", "worker-1", "--force"],
        ["capacity", "--grow=gpu-1"],
        ["capacity", "--pod", ROOT / "configs/questions/front-end.yaml"],
        ["sweep", "--by=topology.kubernetes.io/zone"],
        ["compare", "--config", ROOT / "configs/default.yaml", "--config", ROOT / "configs/bin-packing.yaml"],
    ],
    ids=lambda question: question[0],
)
def test_every_verb_has_a_page(show, question):
    page = run(*question, "-f", EXAMPLE, "-o", "html").stdout
    shown = show(page, "worker-1")
    assert html.escape(run(*question, "-f", EXAMPLE).stdout.splitlines()[0], quote=False) in shown
    assert shown.count("<canvas") == 2
    assert "<td>cpu 50%, memory 75%, 1 pods</td>" in shown or question[0] == "compare"
    assert "<td>shop/postgres-0</td>" in shown
    assert not re.search(r"\b(src|href)=|url\(", page)


def test_a_node_with_gpus_shows_their_use(show):
    assert "GPUs 100%" in show(run("place", "-f", EXAMPLE, "-o", "html").stdout, "gpu-1")


@pytest.mark.parametrize(
    ("question", "cost"),
    [(["compare", "--add-nodes=big-1=0..2", "--shuffles=9"], "Nodes added"), (["size", "--offer=big-1=3"], "Price")],
)
def test_the_plot_has_cost_against_pods_placed(show, question, cost):
    shown = show(run(*question, "-f", ROOT / "configs/questions/gpu-cluster.yaml", "-o", "html").stdout, "")
    [plot] = re.findall("<svg.*?</svg>", shown, flags=re.S)
    assert cost in plot
    assert "Pods placed" in plot
    assert plot.count("<title>") >= 2


def test_names_and_labels_stay_text(show):
    odd = '</script><!--<img id="injected">'
    shown = show(run_on("place", [node(odd, **{"rack": odd}), pod(odd)], "-o", "html").stdout, "injected")
    assert "<img" not in shown
    assert f"<td>default/{html.escape(odd, quote=False)}</td>" in shown


def test_a_queue_has_one_colour_in_every_chart(show):
    example = ROOT / "configs/queues"
    shown = show(
        run("simulate", "-f", example / "cluster.yaml", "--trace", example / "trace.csv", "-o", "html").stdout, ""
    )
    colours = re.findall(r'"(#\w+)"[^>]*><title>vision', shown)
    assert len(colours) > 2 and len(set(colours)) == 1


def test_a_simulation_is_plotted_by_queue_and_size(show, tmp_path):
    (tmp_path / "trace.csv").write_text("name,submit,duration,cpu,queue\na,0,60,4,<b>one\nb,0,60,1,two\n")
    shown = show(run_on("simulate", [node("n1")], "--trace", tmp_path / "trace.csv", "-o", "html").stdout, "")
    assert shown.count("<polyline") == 5  # The cpus, and each queue's use and backlog.
    assert "<title>two, up to 1: 1</title>" in shown
    assert "<b>" not in shown and "&lt;b&gt;one" in shown
