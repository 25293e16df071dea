"""simulate, and the traces that it reads."""

import random

import pytest

from command import ask, pod, run_on
from queues import LOWER, RECLAIM, gpu_node, job, pod_spec, priority_class, queue, running_job

CLEAN = "name,submit,duration,gpu\na,0,3600,8\nb,60,90,4\nc,120,1800,16\n"
TWO_NODES = [gpu_node("n1"), gpu_node("n2")]


@pytest.fixture
def trace(tmp_path):
    def write(text):
        (tmp_path / "trace.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return f"--trace={tmp_path / 'trace.csv'}"

    return write


def times(answer):
    return {each["name"]: (each["started"], each["ended"]) for each in answer["jobs"]}


def starts_on_one_pool(jobs, gpus, policy):
    """At each instant: ends, then arrivals, and then one pass in order. EASY reserves for the first blocked job."""
    starts, running, waiting, coming = {}, [], [], list(jobs)
    while coming or waiting:
        now = min([end for end, _, _ in running] + [job[1] for job in coming[:1]])
        running = [each for each in running if each[0] > now]
        while coming and coming[0][1] == now:
            waiting.append(coming.pop(0))
        promise = spare = None
        for each in list(waiting):
            name, _, duration, limit, size = each
            free = gpus - sum(held for _, _, held in running)
            outlasts = promise is not None and now + limit > promise
            if size <= free and not (outlasts and size > spare):
                spare = spare - size if outlasts else spare
                starts[name] = now
                waiting.remove(each)
                running.append((now + duration, now + limit, size))
            elif policy == "strict":
                break
            elif policy == "easy" and promise is None:
                free_at = {due: free + sum(held for _, by, held in running if by <= due) for _, due, _ in running}
                promise = min(due for due, then in free_at.items() if then >= size)
                spare = free_at[promise] - size
    return starts


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("policy", "flags"), [("strict", ["--queueing=strict"]), ("best-effort", []), ("easy", ["--backfill"])]
)
def test_one_pool_behaves_as_the_textbook_policies(trace, policy, flags, seed):
    rng, jobs, now = random.Random(seed), [], 0
    for index in range(400):
        now, duration = now + rng.choice([0, 10, 30]), 10 * rng.randint(1, 30)
        jobs.append(
            (f"j{index}", now, duration, duration * rng.randint(1, 1 + seed), rng.choice([1, 1, 1, 2, 4, 8, 24]))
        )
    text = "\n".join(["name,submit,duration,limit,gpu", *(",".join(map(str, each)) for each in jobs)])
    answer = ask("simulate", [gpu_node("pool", 40)], trace(text), *flags)
    expected = starts_on_one_pool(jobs, 40, policy)
    assert {each["name"]: each["started"] for each in answer["jobs"]} == expected
    waits = [expected[name] - submitted for name, submitted, *_ in jobs]
    assert answer["waitSeconds"] == {"sum": sum(waits), "mean": pytest.approx(sum(waits) / 400), "max": max(waits)}


def test_a_long_trace_is_the_same_across_the_stretches_that_are_encoded_together(trace):
    rng = random.Random(1)
    jobs = [(f"j{index}", index * 10, d := rng.randint(1, 90), d, rng.choice([1, 2, 16])) for index in range(20_000)]
    text = "\n".join(["name,submit,duration,limit,gpu", *(",".join(map(str, each)) for each in jobs)])
    answer = ask("simulate", [gpu_node("pool", 40)], trace(text), "--backfill")
    assert {each["name"]: each["started"] for each in answer["jobs"]} == starts_on_one_pool(jobs, 40, "easy")


def test_a_job_is_the_fewest_equal_pods_and_starts_whole(trace):
    answer = ask("simulate", TWO_NODES, trace(CLEAN))
    assert times(answer) == {"a": (0, 3600), "b": (60, 150), "c": (3600, 5400)}
    assert answer["exit"] == 0


def test_free_gpus_on_several_nodes_do_not_make_a_node(trace):
    text = "name,submit,duration,gpu,pods\na,0,100,2,2\nwhole,1,10,8,\nparts,2,10,8,2\n"
    assert times(ask("simulate", TWO_NODES, trace(text))) == {"a": (0, 100), "whole": (100, 110), "parts": (2, 12)}


@pytest.mark.parametrize("flags", [[], ["--queueing=strict"], ["--backfill"]])
def test_a_job_that_can_never_fit_is_reported_and_holds_up_no_other(trace, flags):
    answer = ask("simulate", TWO_NODES, trace("name,submit,duration,gpu\nhuge,0,5,24\nnext,1,5,1\n"), *flags)
    assert times(answer) == {"huge": (None, None), "next": (1, 6)}
    assert "Insufficient nvidia.com/gpu" in answer["jobs"][0]["message"]
    assert answer["exit"] == 1


def test_priority_limits_and_fractions(trace):
    text = "name,submit,duration,gpu,priority,limit\na,0,99,16,0,10.5\nb,1,1,16,0,\nc,2,0,16,7,\n"
    assert times(ask("simulate", TWO_NODES, trace(text))) == {"a": (0, 10.5), "b": (10.5, 11.5), "c": (10.5, 10.5)}


def test_queues_reclaim_and_victims_run_again_from_the_start(trace):
    objects = [*TWO_NODES, *queue("a", 8, "all", **RECLAIM), *queue("b", 8, "all")]
    text = "name,submit,duration,gpu,queue\nwide,0,100,16,b\nown,10,20,8,default/a\nlost,0,1,1,nowhere\n"
    answer = ask("simulate", objects, trace(text))
    assert times(answer) == {"wide": (30, 130), "own": (10, 30), "lost": (None, None)}
    assert answer["jobs"][0]["evictions"] == 1
    assert "no LocalQueue or ClusterQueue is named nowhere" in answer["jobs"][2]["message"]


def test_without_a_trace_the_clusters_own_jobs_are_run():
    service = pod("service")
    service["spec"] = pod_spec({"nvidia.com/gpu": 8})
    objects = [*TWO_NODES, service, *queue("q", 16, **LOWER), priority_class(1)]
    objects += [*running_job("old", "q", 8, ["n1"], limit=600), job("next", "q", 8, limit=50, created=100)]
    objects += [job("plain", None, 8, created=100), job("stuck", "q", 8, pods=2, created=100)]
    answer = ask("simulate", objects)
    assert times(answer) == {"default/next": (500, 550), "default/plain": (550, None), "default/stuck": (None, None)}
    assert answer["placements"] == [{"pod": "default/service", "node": "n2"}]


DATES = "name,submit,duration,gpu\na,{},1:00:00,8\nb,{},0:01:30,4\nc,{},30m,16\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n").replace(";90;", ";90,0;"),
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("name,submit,duration,gpu", ' Name ,"SUBMIT",Duration,GPU'),
        "\n,,,\n" + CLEAN.replace("\nb", "\n\n,,,\nb") + "\n\n",
        'Jobs of March, "by team",,\n\n' + CLEAN,
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("3600", '"3,600"').replace(",8", ",8.0"),
        CLEAN.replace("\nc", "\nname,submit,duration,gpu\nc"),
        DATES.format("2026-03-04 23:59:00", "2026-03-05 00:00:00", "2026-03-05 00:01"),
        DATES.format("2026-03-04T10:00:00Z", "2026-03-04T11:01:00+01:00", "2026-03-04T10:02:00Z"),
        DATES.format("04.03.2026 10:00", "04.03.2026 10:01", "04.03.2026 10:02").replace(",", ";"),
    ],
)
def test_a_trace_as_a_spreadsheet_saves_it_gives_the_clean_answer(trace, text):
    clean = ask("simulate", TWO_NODES, trace(CLEAN))
    answer = ask("simulate", TWO_NODES, trace(text))
    assert (answer["jobs"], answer["warnings"]) == (clean["jobs"], clean["warnings"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("name,submit,duration\n", "has no jobs"),
        (CLEAN.replace("submit", "start"), "has no column submit; its columns seem to be name, start, duration, gpu"),
        (CLEAN.replace("gpu", "gpu,GPU"), "has the column gpu twice"),
        (CLEAN.replace("\n", "\r\n")[:-6], "row 4: has 3 cells, but the header has 4"),
        (CLEAN.replace(",90,", ",90,5,"), "row 3: has 5 cells"),
        (CLEAN.replace(",90,", ",,"), 'row 3: duration: "" is empty'),
        (CLEAN.replace(",90,", ",-90,"), "is negative"),
        (CLEAN.replace(",90,", ",1:30,"), "may be hours and minutes"),
        (CLEAN.replace(",90,", ",1e30,"), "is more than"),
        (CLEAN.replace(",4\n", ",0.5\n"), 'gpu: "0.5" is not a whole number'),
        (CLEAN.replace(",", ";").replace("3600", "3.600"), "thousands separator"),
        (CLEAN.replace(",", "\t").replace("3600", "3.600"), "thousands separator"),
        (CLEAN.replace(",60,", ",2026-03-04,"), "some are dates"),
        (DATES.format(*["03/04/2026 10:00"] * 3), "not a date that can be read in only one way"),
        (DATES.format(46085.62925, 46085.7, 46086), "a spreadsheet's numbers for dates"),
        (CLEAN + "Total,0,10,1\n", "its last row, Total, seems to be no job"),
        ('submit,duration,name\n0,1,"a\n1,1,b\n', "is a quote never closed?"),
        ("name,submit,duration,gpu,pods\na,0,1,9,2\n", "cannot share the job's 9 GPUs equally"),
        (b"PK\x03\x04\x00\x00", "is not text"),
    ],
)
def test_a_bad_trace_names_its_fault(trace, text, message):
    done = run_on("simulate", TWO_NODES, trace(text))
    assert done.returncode == 2
    assert "trace.csv" in done.stderr and message in done.stderr


def test_columns_can_be_renamed_and_unread_ones_are_named(trace):
    renamed = trace(CLEAN.replace("name", "Job ID").replace("gpu", "num_gpu"))
    answer = ask("simulate", TWO_NODES, renamed, "--column=name=job id")
    assert "these columns are not read: num_gpu" in answer["warnings"][-1]
    assert (
        ask("simulate", TWO_NODES, renamed, "--column=name=job id", "--column=gpu=num_gpu")["waitSeconds"]["sum"]
        == 3480
    )
    assert "OURS is one of name, submit" in run_on("simulate", TWO_NODES, renamed, "--column=gpus=num_gpu").stderr
