"""Saved runs, exports, and the promise that a seed does the same in every release."""

import json
import shlex
from pathlib import Path

import pytest

from tests.support.runs import AGENTS, fingerprint, session_of
from tui_rl import files
from tui_rl.cli.arguments import parse
from tui_rl.cli.options import run_of
from tui_rl.errors import BadInput
from tui_rl.export.run import command_line
from tui_rl.runs.jobs import finish
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run, save_run

GOLDEN = Path(__file__).parent / "golden"


def reopened(path):
    recipe = load_run(path)
    session = recipe.session()
    finish(session.go(recipe.place))
    return session


@pytest.mark.parametrize("agent", AGENTS)
def test_golden_traces(command, agent):
    options = ("--world", "windy", "--seed", 7, "--gamma", 0.99, "--from", 200_000, "--steps", 12)
    lines = command("trace", agent, *options)[1].splitlines()
    golden = (GOLDEN / f"{agent}.jsonl").read_text().splitlines()
    steps = list(map(json.loads, lines))
    assert {update.pop("kind") for step in steps for update in step["updates"]} == {"direct"}
    assert steps == list(map(json.loads, golden))


def test_a_version_1_file_opens_whole():
    session = reopened(GOLDEN / "version-1.run.toml")
    (moment,) = session.moments
    assert (moment.step, moment.agent.alpha, len(session.lanes[0].forks)) == (25_000, 0.5, 2)
    assert [each.text for each in session.breakpoints] == ["fell", "abs(td_error) > 20"]
    assert [note for _, note in session.bookmarks] == ['[b]the "first" fall[/] é']
    assert moment.q.tolist() == json.loads((GOLDEN / "version-1.q.json").read_text())


def test_saving_and_the_copied_command_both_restore_the_moment(tmp_path):
    session = reopened(GOLDEN / "version-1.run.toml")
    save_run(tmp_path / "again.toml", Recipe.of(session))
    assert load_run(tmp_path / "again.toml") == Recipe.of(session)

    live = session_of("nstep:ties=first", world="windy", seed=2**63 - 1)
    finish(live.go(session.place, [live.lanes[0].with_forks(session.lanes[0].forks)]))
    arguments = parse(shlex.split(command_line(Recipe.of(live)))[1:])
    assert fingerprint(finish(run_of(arguments).moment(arguments.step))) == fingerprint(
        live.moments[0]
    )


def test_a_file_cut_short_anywhere_is_refused(tmp_path):
    whole = (GOLDEN / "version-1.run.toml").read_text("utf-8").rstrip()
    for length in range(0, len(whole), 3):
        (tmp_path / "cut").write_text(whole[:length], "utf-8")
        with pytest.raises(BadInput):
            load_run(tmp_path / "cut")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 99", "Upgrade tui-rl"),
        ("seed = 7", "seed = -7", "line 2, column 1: seed must be"),
        ("seed", "sead", "Did you mean seed?"),
        ('"fell"', '"open(1)"', "unknown name 'open'"),
    ],
)
def test_a_damaged_or_newer_file_is_explained_and_left_alone(refusal, tmp_path, old, new, words):
    text = (GOLDEN / "version-1.run.toml").read_text("utf-8").replace(old, new)
    (path := tmp_path / "run.toml").write_text(text, "utf-8")
    assert words in refusal("open", path)
    assert path.read_text("utf-8") == text


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, failure):
    (path := tmp_path / "kept").write_text("old")
    with pytest.raises((BadInput, KeyboardInterrupt)), files.writing(path) as file:
        file.write(b"half")
        raise failure
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept", "old")]
