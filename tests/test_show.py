"""The automatic show: its highlights, its length, and its recording."""

import json
import re

import pytest
from PIL import Image

from tests.support.app import User, in_app
from tui_rl.cli import main
from tui_rl.cli.arguments import parse
from tui_rl.cli.options import agents_of, episodes_of, run_of, world_of
from tui_rl.runs import policy_checks
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.conditions import Condition
from tui_rl.runs.highlights import find_highlights
from tui_rl.runs.jobs import finish
from tui_rl.runs.player import Player
from tui_rl.runs.session import Session
from tui_rl.runs.show import show_for
from tui_rl.td import engine
from tui_rl.ui.screens.watch import WatchScreen


def session_of(command):
    arguments = parse(command.split())
    run = run_of(arguments)
    engine.compile_now(engine.to_watch(run.agent.algorithm))
    return Session([run], arguments.seed, episodes_of(arguments, run.world))


def highlights_of(command):
    session = session_of(command)
    return finish(find_highlights(session.lanes[0], session.episodes))


def played(session):
    """The captions in order, and how many seconds the show took."""
    show, captions = show_for(session), []
    if show.preparation:
        finish(show.preparation)
    while not show.is_over:
        before = session.place
        finish(show.advance(0.5))
        assert session.place >= before
        captions.append(show.caption)
    return list(dict.fromkeys(captions)), show.seconds


def traced(command, steps, capsys):
    assert main(["trace", *command.split(), "--steps", str(steps)]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def the_one(highlights, words):
    (found,) = [each for each in highlights if words in each.caption]
    return found


def cliff_route_length(rows):
    """Rebuilds Q from the trace, and walks the book's 4×12 cliff. None if that does not arrive."""
    moves = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    q = {}
    for row in rows:
        for update in row["updates"]:
            q[update["state"], update["action"]] = update["new"]
    y, x = 3, 0
    for steps in range(1, 49):
        best = max(range(4), key=lambda action: q.get((12 * y + x, action), 0))
        down, across = list(moves.values())[best]
        y, x = min(3, max(0, y + down)), min(11, max(0, x + across))
        if y == 3 and x > 0:
            return steps if x == 11 else None
    return None


@pytest.mark.parametrize("agent", ["q-learning", "sarsa --alpha 0.5", "n-step-sarsa --seed 3"])
def test_the_highlights_agree_with_the_trace(agent, capsys):
    command = f"{agent} --world cliff --episodes 120"
    highlights = highlights_of(command)
    rows = traced(command, highlights[-1].step, capsys)
    assert the_one(highlights, "falls").step == next(r["step"] for r in rows if r["reward"] == -100)
    first_goal = next(row["step"] for row in rows if row["terminated"])
    assert the_one(highlights, "for the first time, after").step == first_goal
    about_routes = [each for each in highlights if each.is_about_route]
    assert len(about_routes) >= 2
    for each in about_routes:
        said = re.search(r"(?:goal in|now it takes) (\d+)", each.caption)
        assert (said and int(said[1])) == cliff_route_length(rows[: each.step]), each.caption


def test_the_targets_in_the_caption_are_those_of_the_trace(capsys):
    command = "q-learning --world cliff --episodes 40"
    gap = the_one(highlights_of(command), "target")
    rows = traced(command, gap.step + 1, capsys)
    q = {(u["state"], u["action"]): u["new"] for row in rows[:-2] for u in row["updates"]}
    step, following = rows[-2:]
    values = [q.get((step["next_state"], action), 0) for action in range(4)]
    expected = [step["reward"] + values[following["action"]], step["reward"] + max(values)]
    said = [float(number) for number in re.findall(r"is (-?\d+(?:\.\d+)?)", gap.caption)]
    assert said == pytest.approx(expected, abs=0.006)


def test_a_world_without_a_goal_is_described_by_its_rewards():
    captions = [each.caption for each in highlights_of("q-learning --world max-bias")]
    assert not any("goal" in caption for caption in captions)
    assert captions[-1] == "The policy has settled. It earns 0 an episode on average."


def test_a_run_that_learns_nothing_still_has_an_end(monkeypatch):
    monkeypatch.setattr(policy_checks, "MOST_STEPS", 3000)
    end = highlights_of("sarsa --alpha 0")[-1]
    assert end[:2] == (3000, "The policy has not settled. It does not reach the goal.")


@pytest.mark.parametrize(
    "command", ["q-learning --world cliff", "sarsa", "dyna-q --world dyna-maze"]
)
def test_a_show_says_every_highlight_and_settles_in_time(command):
    captions, seconds = played(session_of(command))
    highlights = [each.caption for each in highlights_of(command) if each.step > 5]
    assert [caption for caption in captions if caption in highlights] == highlights
    assert captions[-1].startswith("The policy has settled")
    assert 20 < seconds <= 41


def test_a_long_wait_for_the_compiler_loses_neither_the_first_fall_nor_time():
    session = session_of("sarsa")
    player = Player(session, print)
    player.start_show()
    show, captions = player.show, []
    player.is_compiling = lambda: show.seconds < 15
    while player.active:
        if show.preparation and not player.is_compiling():
            finish(show.preparation)
        player.tick(0.25)
        captions.append(show.caption)
    assert any("falls for the first time" in caption for caption in captions)
    assert captions[-1] == "The policy has settled. Its two routes take 14 and 21 steps."
    assert show.seconds <= 41


@pytest.mark.parametrize("clock", [BY_EPISODE, BY_STEP])
def test_a_race_ends_at_its_last_episode_after_forty_seconds(clock):
    arguments = parse(["race", "sarsa", "q-learning", "--world", "cliff"])
    world = world_of(arguments)
    session = Session.of(world, agents_of(arguments, world), 0, 60, clock)
    _, seconds = played(session)
    assert session.finished == 60
    assert 37 <= seconds <= 41


def test_a_breakpoint_stops_the_show():
    session, said = session_of("q-learning --world cliff"), []
    session.breakpoints = [Condition("step == 3")]
    player = Player(session, said.append)
    player.start_show()
    while player.active:
        player.tick(0.5)
    assert (session.place.step, player.show, said) == (3, None, ["Breakpoint: step == 3"])


@in_app
async def test_step_and_speed_keys_take_over_and_one_key_hands_back():
    screen = WatchScreen(session_of("q-learning --world cliff")).with_show()
    async with User(screen, (100, 30)) as user:
        assert "▶ auto" in user.text
        assert "The agent knows nothing" in user.text
        assert "paused · auto" in await user.press("space")
        for key in ".+e":
            text = await user.press(key)
            assert "steps/s" in text
            assert not screen.player.show
            step = screen.session.place.step
            assert "▶ auto" in await user.press("0")
            assert screen.session.place.step >= step


@in_app
async def test_the_show_turns_the_path_on_and_another_run_gets_a_new_show():
    screen = WatchScreen(session_of("q-learning --world cliff")).with_show()
    async with User(screen, (100, 30)) as user:
        assert "paths" not in screen.overlay.overlays
        while screen.player.active:
            screen.player.tick(0.5)
        screen.draw()
        await user.wait()
        assert "The policy has settled. It reaches the goal in 13 steps." in user.text
        assert "paths" in screen.overlay.overlays
        screen.settings.start_over(seed=1)
        screen.draw()
        await user.wait()
        assert "The agent knows nothing" in user.text
        assert "▶ auto" in user.text


def test_record_writes_the_show_as_an_animation(tmp_path):
    path = tmp_path / "tiny.gif"
    assert main(["--world", "tiny", "--episodes", "20", "--record", str(path)]) == 0
    with Image.open(path) as animation:
        assert animation.size == (1020, 620)
        assert animation.n_frames > 10
        first = animation.convert("RGB").tobytes()
        animation.seek(animation.n_frames - 1)
        assert animation.convert("RGB").tobytes() != first


@pytest.mark.parametrize(
    ("name", "more", "cause"),
    [
        ("notes.txt", [], "ends in .gif"),
        ("missing/a.gif", [], "folder does not exist"),
        ("a.gif", ["--step", "5"], "cannot go with"),
    ],
)
def test_record_refuses_what_it_cannot_do(name, more, cause, tmp_path, capsys):
    assert main(["race", "--record", str(tmp_path / name), *more]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
