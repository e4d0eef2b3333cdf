"""The sentences that end a race, against figures that are worked out here in another way."""

import re

import numpy as np
import pytest

from tests.support.app import User, in_app
from tests.support.runs import result_sentences
from tui_rl.agents.specs import read_agent
from tui_rl.runs import other_seeds
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.jobs import finish
from tui_rl.runs.race_result import SeedWinners, finish_of
from tui_rl.runs.race_sentences import seed_sentences, standings_sentence
from tui_rl.runs.session import Session
from tui_rl.runs.timeline import Fork
from tui_rl.td.log import NO_PAIRS, Log
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.world.catalogue import load_world

PAIR = ["sarsa", "q-learning"]
SIX = [f"{name}:alpha={alpha}" for name in PAIR for alpha in (0.1, 0.4, 0.7)]


def raced(world_name, specs, episodes, seed=0, clock=BY_EPISODE):
    world = load_world(world_name)
    session = Session.of(world, [read_agent(spec, world) for spec in specs], seed, episodes, clock)
    finish(session.to_episode(episodes))
    return session


def per_episode(session, count):
    """Each lane's mean of `count`, summed over the steps in its log."""
    means = []
    for lane, moment in zip(session.lanes, session.moments, strict=True):
        logs = [log for log in lane.logs(0, moment.step, NO_PAIRS) if isinstance(log, Log)]
        means.append(sum(count(log.steps).sum() for log in logs) / session.episodes)
    return np.array(means)


def greedy_return(moment, start):
    """The return and the chance of arriving, by working back from the step cap."""
    world, table = moment.world, moment.world.transitions
    moves = slice(None), np.arange(world.state_count), moment.q.argmax(axis=1)
    chance, reward, ends = table.chance[moves], table.reward[moves], table.terminated[moves]
    onward = np.where(table.restarts[moves], start, table.landing[moves])
    is_goal, gamma = ends & ~table.falls[moves], moment.agent.settings.gamma
    value = arrives = np.zeros(world.state_count)
    for _ in range(world.max_steps):
        value = (chance * (reward + gamma * ~ends * value[onward])).sum(axis=0)
        arrives = (chance * (is_goal + ~ends * arrives[onward])).sum(axis=0)
    return value[start], arrives[start]


def route_values(session):
    values = []
    for moment in session.moments:
        value, arrives = np.transpose([greedy_return(moment, at) for at in moment.world.starts])
        values.append(value @ moment.world.start_chances if arrives.all() else -np.inf)
    return np.array(values)


def best_of(figures):
    return [at for at, each in enumerate(figures) if each > -np.inf and each > max(figures) - 1e-9]


def named(session, text):
    if text.startswith(("Both lanes", "All ")):
        return list(range(len(session.names)))
    return [session.names.index(name) for name in re.split(", | and ", text)]


def is_rounded(text, value):
    decimals = len(text.partition(".")[2])
    return abs(float(text.replace(",", "")) - value) <= 0.5001 * 10**-decimals


NUMBER = r"(-?[\d,]+(?:\.\d+)?)"


@pytest.mark.parametrize(
    ("world", "specs", "episodes", "verb", "better", "count"),
    [
        ("cliff", PAIR, 500, "earned the most", 1, lambda steps: steps["reward"]),
        ("cliff", SIX, 60, "earned the most", 1, lambda steps: steps["reward"]),
        ("windy", PAIR, 300, "earned the most", 1, lambda steps: steps["reward"]),
        ("dyna-maze", SIX, 40, "took the fewest steps", -1, lambda steps: steps["step"] > 0),
        ("blocking-maze", PAIR, 30, "took the fewest steps", -1, lambda steps: steps["step"] > 0),
        ("frozen-lake", SIX, 900, "reached the goal", 1, lambda steps: 100 * steps["reward"]),
        ("gym:Taxi", PAIR, 20, "earned the most", 1, lambda steps: steps["reward"]),
    ],
)
def test_the_winners_and_their_figures(world, specs, episodes, verb, better, count):
    if world.startswith("gym:"):
        pytest.importorskip("gymnasium")
    session = raced(world, specs, episodes)
    learning, route, *_ = result_sentences(session, with_seeds=False)

    means = per_episode(session, count)
    who, first, second = re.match(
        rf"(.*?)(?: tied, and)? {verb}.*?: {NUMBER}.*against {NUMBER}", learning
    ).groups()
    assert named(session, who) == best_of(better * means)
    ranked = sorted(set(means), reverse=better > 0)
    assert is_rounded(first, ranked[0]) and is_rounded(second, ranked[1])

    values = route_values(session)
    if not best_of(values):
        assert route.startswith("No lane found a route")
        return
    who, how, worth = re.match(
        rf"(.*?) (found|tied for) the best route .*?return {NUMBER}", route
    ).groups()
    assert named(session, who) == best_of(values)
    assert (how == "tied for") == (len(best_of(values)) > 1)
    assert is_rounded(worth, values.max())


def test_the_cliff_tells_the_books_story_on_either_clock():
    session = raced("cliff", PAIR, 500)
    sentences = result_sentences(session, with_seeds=False)
    assert sentences[0].startswith("SARSA earned the most")
    assert sentences[1].startswith("Q-learning found the best route (13 steps, return -13;")
    safe, bold = per_episode(session, lambda steps: steps["reward"]).round(1)
    falls = per_episode(session, lambda steps: steps["reward"] == -100) * 500
    assert sentences[2] == (
        f"The cost: Q-learning earned {safe - bold:.1f} less per episode than "
        f"SARSA ({falls[1]:.0f} falls against {falls[0]:.0f})."
    )
    assert standings_sentence(session.names, session.moments) == (
        f"SARSA leads: it has earned {safe - bold:.1f} more per episode than Q-learning."
    )
    assert result_sentences(raced("cliff", PAIR, 500, clock=BY_STEP), False) == sentences
    finish(session.step(-1, exactly=True))
    assert result_sentences(session) == []


def test_the_seeds_are_counted_as_separate_races_would_be(monkeypatch):
    monkeypatch.setattr(other_seeds, "RUNS", 8)
    races = [raced("cliff", PAIR, 80, seed) for seed in range(8)]
    learning = [best_of(per_episode(each, lambda steps: steps["reward"])) for each in races]
    routes = [best_of(route_values(each)) for each in races]
    *_, about_learning, about_routes = result_sentences(races[0])
    assert f"in {learning.count(learning[0])} of 8 seeds" in about_learning
    assert f"in {routes.count(routes[0])} of 8 seeds" in about_routes


def test_a_lead_that_does_not_hold_is_said_not_to():
    ending = finish(finish_of(raced("cliff", PAIR, 1)))
    by_seed = SeedWinners([(0,)] * 40 + [(1,)] * 55 + [(0, 1)] * 5, [(0, 1)] * 95 + [(1,)] * 5)
    assert seed_sentences(ending, by_seed) == [
        "The lead while learning does not hold: SARSA does best in 40 of 100 seeds "
        "and ties in 5 more; Q-learning does best in 55.",
        "The tie for the route holds: the same lanes tie in 95 of 100 seeds.",
    ]
    mostly_tied = SeedWinners([(0,)] * 100, [(0,)] * 10 + [(0, 1)] * 88 + [(1,)] * 2)
    assert seed_sentences(ending, mostly_tied)[1].endswith("; both lanes tie in 88.")


def test_lanes_that_act_alike_are_tied():
    session = raced("cliff", ["expected-sarsa:epsilon=0", "q-learning:epsilon=0"], 500)
    learning, route = result_sentences(session, with_seeds=False)
    assert learning.startswith("Both lanes tied while learning: each earned -")
    assert route == "Both lanes tied for the best route (13 steps, return -13)."


def test_a_random_walk_has_errors_and_no_route():
    session = raced("random-walk", ["sarsa:alpha=0.1", "sarsa:alpha=0.01"], 30)
    learning, route = result_sentences(session, with_seeds=False)
    errors = []
    for episode in range(1, 31):
        finish(session.to_episode(episode))
        moment = session.moments[0]
        values = moment.q[moment.world.stands, 0]
        errors.append(np.sqrt(np.mean((values - np.arange(1, 6) / 6) ** 2)))
    assert learning.startswith(
        f"{session.names[0]} had the lowest RMS error while learning: {np.mean(errors):.3f} "
    )
    assert "no route to find" in route


def test_a_count_that_is_neither_good_nor_bad_has_no_winner():
    session = raced("max-bias", ["q-learning", "double-q-learning"], 300)
    # Only an episode that goes left has a second step.
    lefts = per_episode(session, lambda steps: steps["episode_step"] == 2)
    text = " ".join(result_sentences(session, with_seeds=False))
    assert text.startswith(f"Q-learning took left in A most often while learning: {lefts[0]:.2f} ")
    assert "cost" not in text


def test_diverged_values_win_no_route():
    wild = "sarsa-lambda:alpha=1,lambda=1,traces=accumulating"
    session = raced("cliff", [wild, "q-learning"], 300)
    assert not (np.abs(session.moments[0].q) < 1e6).all()
    sentences = result_sentences(session, with_seeds=False)
    assert sentences[1].startswith(f"{session.names[1]} found the best route")
    assert sentences[-1] == f"The values of {session.names[0]} diverged."


def test_a_forked_lane_says_why_no_seeds_were_tried():
    session = raced("cliff", PAIR, 5)
    lanes = [session.lanes[0].forked(Fork(3, move=0)), session.lanes[1]]
    finish(session.go(session.place, lanes))
    finish(session.to_episode(5))
    assert result_sentences(session)[-1].endswith("a lane was changed by hand during this run.")


@in_app
async def test_the_screen_gives_the_result_only_at_the_end():
    session = raced("cliff", PAIR, 30)
    finish(session.to_episode(29))
    async with User(RaceScreen(session), (160, 50)) as user:
        assert standings_sentence(session.names, session.moments) in user.text
        assert "1 bar = 1 episode" in user.text
        assert "Result after" not in user.text
        text = await user.press("e")
        assert "Result after 30 episodes" in text
        assert all(sentence in text for sentence in result_sentences(session))
        assert "of 100 seeds" in text
        assert "Result after" not in await user.press(";")
