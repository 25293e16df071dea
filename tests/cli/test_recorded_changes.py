"""berth against what the real controllers and scheduler did with generated changes and drains."""

import gzip
import json

import pytest

from command import BUILD, ROOT, owned
from lab import recording, recording_check

RECORDED = recording.find([ROOT / "tests" / "changes"])


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda each: each.name)
def test_berth_agrees_with_the_controllers(recorded):
    if not recorded.plays_agree:
        pytest.skip("the real plays disagree with each other")
    assert recording_check.check(recorded, BUILD / "berth") == []


def test_at_least_200_recordings_have_three_agreeing_plays():
    assert sum(len(each.plays) >= 3 and each.plays_agree for each in RECORDED) >= 200


# A made-up story that uses every part of an answer: web rolls, db is drained and preempts mail, and mail is stranded.
WEB = {"kind": "Deployment", "outcome": "stuck", "desired": 2, "updated": 1, "pending": 1, "running": 2}
PLAY = {
    "exit": 1,
    "blocked": 0,
    "rollouts": ["web"],
    "controllers": {
        "web": WEB,
        "db": {"outcome": "completes", "running": 1},
        "mail": {"outcome": "stuck", "running": 0},
    },
    "start": [],
}
RIGHT_ANSWER = {
    "placements": [{"pod": "story/db-0", "from": "n1", "node": "n2", "victims": ["story/mail-x7"]}],
    "replacements": [{"pod": "story/mail-x7", "from": "n2", "node": None}],
    "workloads": [{"workload": "story/web", **WEB}],
    "blocked": [],
}


def story(folder, plays):
    cluster = [owned("db-0", "n1"), owned("mail-x7", "n2")]
    path = folder / "story.json.gz"
    content = {"cluster": cluster, "change": [], "drained": ["n1"], "plays": plays}
    path.write_bytes(gzip.compress(json.dumps(content).encode()))
    return recording.Recording(path)


@pytest.mark.parametrize(
    ("wrong", "exit_status", "differences"),
    [
        ({}, 1, []),
        ({}, 0, ["exit status is 0, expected 1"]),
        ({}, 2, ["berth exited with 2: "]),
        ({"blocked": [{"pod": "story/db-0"}]}, 1, ["blocked pods is 1, expected 0"]),
        ({"workloads": [{"workload": "story/web", **WEB, "updated": 2}]}, 1, ["web: updated is 2, expected 1"]),
        (
            {"workloads": [{"workload": "story/web", **WEB, "running": 3}]},
            1,
            ["web: pods with a node is 3, expected 2"],
        ),
        ({"replacements": [{"pod": "story/mail-x7", "node": "n3"}]}, 1, ["mail: pods with a node is 1, expected 0"]),
        (
            {"placements": [{"pod": "story/db-0", "from": "n1", "node": None}]},
            1,
            ["db: pods with a node is 0, expected 1", "mail: pods with a node is 1, expected 0"],
        ),
    ],
)
def test_the_checker_notices_a_wrong_answer(tmp_path, wrong, exit_status, differences):
    stand_in = tmp_path / "berth"
    stand_in.write_text(f"#!/bin/sh\necho '{json.dumps(RIGHT_ANSWER | wrong)}'\nexit {exit_status}\n")
    stand_in.chmod(0o755)
    assert recording_check.check(story(tmp_path, [PLAY] * 3), stand_in) == differences


@pytest.mark.parametrize("difference", [{"exit": 0}, {"blocked": 1}, {"start": ["db new n3"]}])
def test_one_different_play_is_a_disagreement(tmp_path, difference):
    assert not story(tmp_path, [PLAY, PLAY, PLAY | difference]).plays_agree


def test_a_replay_shows_that_plays_agreed_by_luck(tmp_path):
    recorded = story(tmp_path, [PLAY] * 3)
    assert recorded.plays_agree
    (tmp_path / "replayed").mkdir()
    story(tmp_path / "replayed", [PLAY | {"exit": 0}])
    assert not recorded.plays_agree
