"""A FrozenLake program that learns nothing is told why, and the advice works when it is copied."""

import random
import re
from threading import Event

import gymnasium
import numpy as np
import pytest

from tui_rl.check.gathering.finding import Submission
from tui_rl.check.submission import Request, check

pytestmark = pytest.mark.slow

PROGRAM = """
import random
import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", {options})
env.reset(seed=0)
env.action_space.seed(0)
q = np.zeros((env.observation_space.n, 4))
epsilon = {epsilon}
for episode in range(1000):
    state, info = env.reset()
    over = False
    while not over:
        row = q[state]
        if random.random() < epsilon:
            action = env.action_space.sample()
        else:
            action = np.argmax(row)
        after, reward, terminated, truncated, _ = env.step(action); over = terminated or truncated
        q[state, action] += 0.1 * (reward + 0.99 * q[after].max() - q[state, action])
        state = after
"""
FIRM = PROGRAM.format(options="is_slippery=False", epsilon=0.1)
RANDOM_TIES = "np.random.choice(np.flatnonzero(row == row.max()))"


def verdict_of(tmp_path, code, **request):
    path = tmp_path / "lake.py"
    path.write_text(code)
    (verdict,) = check(Submission.at(path), Request(**request), Event())
    return verdict


def table_after(code):
    random.seed(0)
    np.random.seed(0)
    names = {}
    exec(code, names)
    return names["q"]


def test_argmax_with_a_small_epsilon_is_not_ok_and_the_advice_makes_it_learn(tmp_path):
    verdict = verdict_of(tmp_path, FIRM)
    assert verdict.verdict == "unchecked"
    assert RANDOM_TIES in verdict.findings[0].message
    mended = FIRM.replace("np.argmax(row)", RANDOM_TIES)
    assert verdict_of(tmp_path, mended).verdict == "ok"
    assert not table_after(FIRM).any()
    assert table_after(mended)[0].max() == pytest.approx(0.99**5, abs=0.01)


def test_an_agent_that_repeats_one_action_is_recorded_for_only_200_episodes(tmp_path):
    verdict = verdict_of(tmp_path, FIRM.replace("epsilon = 0.1", "epsilon = 0.01"), replay=True)
    assert [found.kind for found in verdict.findings] == ["no-reward"]
    assert sum(is_first for *_, is_first in verdict.replay["steps"]) <= 201


def test_a_reward_that_argmax_found_by_luck_is_noted(tmp_path):
    lucky = PROGRAM.format(options="desc=['SFFG'], is_slippery=False", epsilon=0.1)
    verdict = verdict_of(tmp_path, lucky)
    assert verdict.verdict == "ok"
    assert "by luck" in verdict.notes[0]
    assert not verdict_of(tmp_path, lucky.replace("np.argmax(row)", RANDOM_TIES)).notes


def test_the_advice_on_four_values_keeps_the_programs_names(tmp_path):
    new = (
        "after, reward, terminated, truncated, _ = env.step(action); over = terminated or truncated"
    )
    old = FIRM.replace(new, "after, reward, over, _ = env.step(action)")
    message = verdict_of(tmp_path, old).findings[0].message
    assert (
        "; ".join(re.search(r"Write (.*), and on the next line (.*?)\.", message).groups()) == new
    )


def best_success(size, steps, epsilon):
    """From the rewards and the flags of Gymnasium's table, where the check goes by the map."""
    table = gymnasium.make("FrozenLake-v1", map_name=size).unwrapped.P
    outcomes = [(s, a, *each) for s in table for a in range(4) for each in table[s][a]]
    state, action, chance, after, reward, has_ended = map(np.array, zip(*outcomes, strict=True))
    values = np.zeros(len(table))
    for _ in range(steps):
        q = np.zeros((len(table), 4))
        np.add.at(q, (state, action), chance * (reward + ~has_ended * values[after]))
        values = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
    return f"{values[0]:.0%}"


@pytest.mark.parametrize(("size", "steps", "epsilon"), [("4x4", 100, 0.2), ("8x8", 200, 0.1)])
def test_right_code_on_a_slippery_lake_is_told_the_best_success(tmp_path, size, steps, epsilon):
    code = PROGRAM.format(options=f"map_name={size!r}, max_episode_steps={steps}", epsilon=epsilon)
    (note,) = verdict_of(tmp_path, code.replace("np.argmax(row)", RANDOM_TIES)).notes
    assert f"{steps} steps in {best_success(size, steps, 0)} " in note
    # Where ties are broken at random, ε may go unseen, and the note then gives an example.
    stated = float(re.search(r"explores with ε ([\d.]+)", note)[1])
    assert f"at most {best_success(size, steps, stated)}," in note
