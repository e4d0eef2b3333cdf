import json
import subprocess
import sys

import pytest


def test_a_line_has_the_documented_shape(command):
    _, out, _ = command(
        "trace", "Q_Learning", "--steps", 1, "--epsilon", 0, "--ties", "first", "--world", "cliff"
    )
    assert json.loads(out) == {
        "step": 1, "episode": 1, "state": 36, "action": 0, "reward": -1.0, "next_state": 24,
        "next_action": 0, "explored": False, "terminated": False, "truncated": False,
        "targets": {"sarsa": -1.0, "max": -1.0, "expected": -1.0},
        "updates": [
            {"state": 36, "action": 0, "old": 0.0, "target": -1.0, "new": -0.5, "kind": "direct"}
        ],
    }  # fmt: skip


def test_from_gives_the_same_lines_as_reading_on(command):
    options = ("trace", "n-step-sarsa", "--world", "tiny", "--seed", 4)
    whole = command(*options, "--steps", 17_000)[1].splitlines()
    assert command(*options, "--steps", 700, "--from", 16_301)[1].splitlines() == whole[16_300:]
    assert all(
        (line["next_action"] is None) == line["terminated"] for line in map(json.loads, whole)
    )


def test_it_stops_quietly_when_its_pipe_is_closed():
    arguments = [sys.executable, "-m", "tui_rl", "trace", "--steps", "4000"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dqn"], "sarsa, q-learning, expected-sarsa"),
        (["--world", "moon"], "shortcut, windy, cliff, tiny"),
        (["--alpha", "1.5"], "--alpha must be a number from 0 to 1"),
        (["--gamma", "nan"], "--gamma must be a number from 0 to 1"),
        (["--epsilon", "-0.1"], "--epsilon must be a number from 0 to 1"),
        (["--n", "0"], "--n must be a whole number from 1"),
        (["--n", "2.5"], "--n must be a whole number from 1"),
        (["--seed", "9" * 30], "--seed must be a whole number from 0"),
        (["--wind", "down:2"], "chance must be a number from 0 to 1"),
        (["--wind", "north"], "up, down, left, right"),
        (["--ties", "last"], "random, first"),
        (["--alpha", "0.1,0.2"], "Lists are for race and study"),
        (["sarsa:alfa=1"], "Did you mean alpha?"),
        (["trace"], "--steps"),
        ([], "tui-rl trace"),
    ],
)
def test_bad_input_gets_one_message(refusal, arguments, words):
    message = refusal(*arguments)
    assert words in message and message.count("\n") == 1


def test_help_loads_nothing_heavy():
    arguments = [sys.executable, "-X", "importtime", "-m", "tui_rl", "--help"]
    result = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=True)
    assert "trace" in result.stdout and "argparse" in result.stderr
    assert not any(name in result.stderr for name in ("textual", "numba", "numpy"))
