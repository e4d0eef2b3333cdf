"""Seeking, forking, searching and tracing values back."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.runs import AGENTS, fingerprint, moment_at, read_log, session_of, simulate
from tui_rl.errors import BadInput
from tui_rl.runs import checkpoints, history
from tui_rl.runs.conditions import Condition
from tui_rl.runs.jobs import finish
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.world.grid import LEFT, RIGHT

MOVES = st.one_of(
    st.tuples(st.just("step"), st.integers(-20, 20)),
    st.tuples(st.just("to_step"), st.integers(0, 150_000)),
    st.tuples(st.just("skip_episodes"), st.integers(-3, 3)),
    st.tuples(st.just("move"), st.integers(0, 3)),
    st.tuples(
        st.just("change"),
        st.sampled_from([{"alpha": 0.7}, {"gamma": 0.8}, {"epsilon": 0.5}, {"n": 2}, {"n": "inf"}]),
    ),
    st.tuples(st.just("undo"), st.none()),
)


@given(st.sampled_from(AGENTS), st.sampled_from(["windy", "tiny"]), st.lists(MOVES, max_size=14))
def test_any_wandering_gives_the_state_of_running_straight_there(agent, world, moves):
    session, undo = session_of(agent, world=world), []
    for kind, argument in moves:
        (run,), (moment,) = session.lanes, session.moments
        if kind == "undo":
            finish(session.go(session.place, [run.with_forks(undo.pop() if undo else ())]))
        elif kind in ("move", "change"):
            undo.append(run.forks)
            if kind == "move":
                change = {"move": argument}
            else:
                change = {"agent": moment.agent.changed(argument, strict=False)}
            finish(session.go(session.place, [run.forked(Fork(moment.step, **change))]))
        else:
            finish(getattr(session, kind)(argument))
    (run,), (moment,) = session.lanes, session.moments
    straight = Simulation(run.world, run.agent, run.seed, run.forks)
    assert fingerprint(moment) == fingerprint(moment_at(straight, moment.step))


def test_thinning_the_checkpoints_changes_nothing(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_BYTES", 300_000)
    run = simulate("n-step-sarsa")
    moment_at(run, 3_000_000)
    assert len(run.checkpoints.spaced) < 10
    assert fingerprint(moment_at(run, 1_234_567)) == fingerprint(
        moment_at(simulate("n-step-sarsa"), 1_234_567)
    )


def test_a_chosen_move_is_taken_and_is_what_sarsa_reads():
    for move in (LEFT, RIGHT):
        run = simulate(forks=[Fork(5000, move=move)])
        steps, updates = read_log(run, 5001, after=4999)
        assert steps[0].next_action == steps[1].action == move
        assert (
            updates[0].target == steps[0].reward + moment_at(run, 4999).q[steps[0].next_state, move]
        )


def test_new_settings_apply_from_the_next_step():
    run = simulate("n-step-sarsa:alpha=0")
    run = run.forked(Fork(10, run.agent.changed({"alpha": 1, "gamma": 0.5, "n": 2})))
    steps, updates = read_log(run, 11)
    assert not updates[updates["step"] <= 10]["new"].any()
    rewards = steps["reward"]  # four pairs are overdue under the new n, and use the new γ
    expected = [rewards[first:] @ 0.5 ** np.arange(11 - first) for first in range(6, 10)]
    assert updates[updates["step"] == 11]["target"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("agent", "text", "holds"),
    [
        ("sarsa", "fell", lambda row, _: row.reward == -100),
        ("sarsa", "GOAL && episode = 7", lambda row, _: row.next_state == 104 and row.episode == 7),
        (
            "sarsa",
            "flipped and episode > 12",
            lambda row, made: made[0].flipped and row.episode > 12,
        ),
        ("sarsa", "enters(8, 7)", lambda row, _: row.next_state == 103 != row.state),
        (
            "sarsa",
            "not disagree and 2 < row <= 3 and step % 70 == 0",
            lambda row, _: (
                row.sarsa_target == row.max_target and row.state // 12 == 3 and row.step % 70 == 0
            ),
        ),
        (
            "nstep",
            "abs(td_error) > 150 or (explored and step < 20)",
            lambda row, made: (
                any(abs(u.target - u.old) > 150 for u in made) or (row.explored and row.step < 20)
            ),
        ),
    ],
)
def test_a_search_finds_every_hit_in_both_directions(agent, text, holds):
    session = session_of(agent, episodes=15)
    session.breakpoints = [Condition(text)]
    end = finish(session.lanes[0].reach(episode=15))
    steps, updates = read_log(session.lanes[0], end)
    groups = np.split(updates, np.searchsorted(updates["step"], steps["step"][1:]))
    expected = [int(row.step) for row, made in zip(steps, groups, strict=True) if holds(row, made)]
    assert expected
    for direction, wanted in (
        (1, expected[:40]),
        (-1, [k for k in expected if k < end][::-1][:40]),
    ):
        for step in wanted:
            assert finish(session.to_hit(direction)).startswith("Breakpoint")
            assert session.place.step == step
        finish(session.to_step(end))


def test_a_search_with_no_hit_says_so_and_stays_put():
    session = session_of()
    session.breakpoints = [Condition("reward > 0")]
    finish(session.step(500))
    assert "the end of episode 10,000" in finish(session.to_hit(1))
    assert "the beginning" in finish(session.to_hit(-1))
    assert session.place.step == 500


@pytest.mark.parametrize(
    ("text", "words", "column"),
    [
        ("episode > 1 and td_eror > 2", "Did you mean td_error?", 16),
        ("fell and reward", "Compare it", 9),
        ("(step > 1", "brackets", 0),
        ("step >", "missing", 6),
        ("__import__('os')", "cannot be used", 11),
        ("step.real > 0", "cannot use this", 0),
        ("step > 9**9**9", "cannot use this", 7),
        ("exit(1)", "unknown name 'exit'", 0),
        ("enters(3)", "enters(row, column)", 0),
    ],
)
def test_a_mistake_in_a_condition_is_pointed_at(text, words, column):
    with pytest.raises(BadInput) as raised:
        Condition(text)
    message, shown, caret = str(raised.value).split("\n")
    assert words in message and shown == text and caret.index("^") == column


def test_a_history_lists_the_pairs_own_updates():
    run = simulate("n-step-sarsa")
    _, updates = read_log(run, 50_000)
    own = updates[(updates["state"] == 110) & (updates["action"] == RIGHT)]
    past = finish(history.history(run, history.Pair(110, RIGHT), 50_000))
    assert past.complete and past.updates.tolist() == own.tolist()
    assert past.values[-1] == moment_at(run, 50_000).q[110, RIGHT]


@pytest.mark.parametrize("agent", ["sarsa", "q-learning", "n-step-sarsa"])
def test_following_a_bootstrap_finds_the_value_that_was_read(agent):
    run = simulate(agent)
    for step in range(40_000, 40_010):
        record = moment_at(run, step).record
        update = record.first_update
        if update and (pair := history.bootstrap_pair(update, record)):
            assert finish(history.last_write(run, pair, step - 1)).new == update.future
