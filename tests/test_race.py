from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_rl
from tests.support.app import User, in_app
from tests.support.runs import AGENTS, fingerprint, moment_at, read_log, session_of, simulate
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.jobs import finish
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run
from tui_rl.ui.screens.race import RaceScreen


def racing(*agents, episode=0, size=(80, 24), **options):
    session = session_of(*(agents or AGENTS), clock=BY_EPISODE, **options)
    finish(session.to_episode(episode))
    return User(RaceScreen(session), size)


@given(st.sampled_from([BY_STEP, BY_EPISODE]), st.lists(st.integers(-500, 3000), max_size=5))
def test_a_lane_is_the_run_that_watch_shows(clock, moves):
    session = session_of(*AGENTS, world="cliff", seed=3, clock=clock)
    for ticks in moves:
        finish(session.step(ticks))
    for agent, moment in zip(AGENTS, session.moments, strict=True):
        assert fingerprint(moment) == fingerprint(
            moment_at(simulate(agent, "cliff", 3), moment.step)
        )
    alike = [moment.step if clock is BY_STEP else moment.episode for moment in session.moments]
    assert len(set(alike)) == 1


def test_the_first_home_waits_and_all_set_off_together():
    session = session_of("sarsa", "q-learning", clock=BY_EPISODE)
    finish(session.to_episode(3000))
    seen = []
    for _ in range(120):
        finish(session.step(1))
        rows = [moment.record.row for moment in session.moments]
        assert rows[0].start == rows[1].start
        assert all(row.episode_step == session.place.step or row.terminated for row in rows)
        seen.append((session.place, [row.step for row in rows]))
    assert any(one[1][1] == other[1][1] for one, other in pairwise(seen))
    for place, steps in reversed(seen):
        assert (session.place, [moment.step for moment in session.moments]) == (place, steps)
        finish(session.step(-1))


def test_breakpoints_stop_for_any_lane_in_race_order():
    session = session_of("sarsa", "q-learning", clock=BY_EPISODE, episodes=300)
    session.breakpoints = [Condition("fell and episode > 280")]
    rows = np.concatenate(
        [read_log(run, finish(run.reach(episode=300)))[0] for run in session.lanes]
    )
    rows = rows[rows["fell"] & (rows["episode"] > 280)]
    expected = sorted(set(map(Place._make, rows[["episode", "episode_step"]].tolist())))
    assert len(expected) > 3
    for direction, places in ((1, expected), (-1, expected[-2::-1])):
        for place in places:
            finish(session.to_hit(direction))
            assert session.place == place


@pytest.mark.parametrize("rival", ["q-learning", "expected-sarsa", "nstep", "sarsa:epsilon=0.11"])
def test_where_two_lanes_part(rival):
    one, other = simulate(seed=5), simulate(rival, seed=5)

    def first(describe):
        return next(
            k
            for k in range(1, 9999)
            if describe(moment_at(one, k)) != describe(moment_at(other, k))
        )

    assert finish(race.first_difference(one, other, False, 99)) == first(lambda now: now.q.tolist())
    assert finish(race.first_difference(one, other, True, 99)) == first(
        lambda now: now.record.row.action
    )


def test_twins_never_part():
    assert finish(race.first_difference(simulate(), simulate("nstep:n=1"), False, 500)) is None


@pytest.mark.parametrize("entrants", [["sarsa"], ["sarsa", "SARSA"], ["--alpha", "0.1,0.2"]])
def test_too_few_or_too_many_entrants(refusal, entrants):
    assert "a race takes 2 to 6 different entrants" in refusal("race", *entrants)


@in_app
async def test_the_two_halves_of_the_leaderboard_have_different_winners():
    async with racing(episode=10_000) as user:
        rows = user.text.split("\n")[18:22]
    earned = tui_rl.train("expected-sarsa").returns.mean()
    assert "Expected" in rows[0] and f"{earned:.1f} ★" in rows[0]
    assert "Q-learning" in rows[3] and "-9.5 ★ 12 / 7" in rows[3]


@in_app
async def test_is_this_seed_typical():
    means = np.array(
        [
            [tui_rl.train(a, episodes=60, seed=k).returns.mean() for k in range(100)]
            for a in AGENTS[:3:2]
        ]
    )
    same = ((means[0] > means[1]) == (means[0, 0] > means[1, 0])).sum()
    async with racing(*AGENTS[:3:2], episode=60) as user:
        await user.press("@", ".", "T")
        assert len({moment.returns.count for moment in user.screen.session.moments}) == 1
        await user.press("T", "g")
        await user.type("e 60")
        assert f"this order holds in {same} (60 episodes)" in await user.press("T")


@in_app
async def test_lanes_are_opened_added_edited_removed_and_saved(tmp_path):
    async with racing(episode=50, size=(120, 40)) as user:
        race_screen, moments = user.screen, user.screen.session.moments
        await user.press("}", "enter")
        assert fingerprint(user.screen.moment) == fingerprint(moments[1])
        await user.press("e", "escape")
        assert user.screen is race_screen and race_screen.session.moments == moments
        text = await user.press("up")
        assert all(f"{moment.q[race_screen.cursor.state, 0]:.2f}" in text for moment in moments)
        assert "first differ here" in await user.press("U", "1")
        assert "α 0.2" in await user.press("]") and "Q-learning ▼" in user.text
        await user.press("@", "e", "M", "enter", "@", "S")
        await user.type(str(tmp_path / "race"))
        assert load_run(tmp_path / "race") == Recipe.of(race_screen.session)
        await user.press("ctrl+n")
        assert "not 7" in await user.type("sarsa:alpha=.3,.4,.5")
        await user.type("sarsa:alpha=.3,.4")
        for size in ((80, 24), (100, 30), (250, 70)):
            await user.pilot.resize_terminal(*size)
            await user.press(*"}};")
            assert {len(row) for row in race_screen.stage.text.split("\n")} == {size[0]}
        assert "not 1" in await user.press(*["delete"] * 5)


@in_app
async def test_cells_where_the_policies_disagree_are_marked():
    async with racing("sarsa", "q-learning", episode=10_000) as user:
        one, other = (moment.q for moment in user.screen.session.moments)
        differing = sum(
            not set(np.flatnonzero(a == a.max())) & set(np.flatnonzero(b == b.max()))
            for a, b in zip(one, other, strict=True)
        )
        marked = (await user.press("home", "end", "p", "ctrl+d")).count("≠")
    assert 2 * differing - 18 <= marked <= 2 * differing  # the trails cover a few


@in_app
async def test_a_fork_says_what_it_changed_and_keeps_its_place_through_an_undo():
    async with racing("sarsa:alpha=0.1", "sarsa:alpha=0.9", episode=50, world="cliff") as user:
        await user.press("]", *"e" * 5)
        assert "SARSA α 0.1 ▼ α 0.2" in user.text.replace("α .", "α 0.")
        track = user.text.split("\n")[22]
        assert track.index("▼") > 50
        await user.press("ctrl+n")
        assert "━" not in await user.type("q-learning")
        assert (await user.press("u")).split("\n")[22] == track


@in_app
async def test_a_lane_that_ends_in_a_hole_is_not_called_done():
    async with racing(episode=300, world="frozen-lake", size=(160, 50)) as user:
        won = sum(tui_rl.train(each, "frozen-lake", episodes=300).returns[-1] for each in AGENTS)
        assert 0 < won < 4
        assert (user.text.count("done in"), user.text.count("fell after")) == (won, 4 - won)


def test_falls_are_counted_as_they_happen():
    run = simulate(world="cliff")
    falls = np.cumsum(read_log(run, 3000)[0]["reward"] == -100)
    assert all(moment_at(run, step).falls == falls[step - 1] for step in range(1, 3000, 37))
