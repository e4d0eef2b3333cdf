"""What surrounds the code that is checked: notebooks, stand-ins and old libraries."""

import json
import runpy
import subprocess
import sys
import textwrap
import traceback
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from tui_rl.check.child import run
from tui_rl.check.child.explain.library_changes import explain
from tui_rl.check.child.run.notebooks import cells_of
from tui_rl.check.course_worlds import course_worlds

RUN = Path(run.__file__).parent
CHILD = """
import json, re, sys
sys.path.insert(0, sys.argv[1])
from child.run import old_libraries, process_setup
from child.run.old_libraries import to_float, to_int
from child.run.process_setup import restart_randomness
from child.run.stand_ins import is_stand_in
text, notes, result = sys.stdin.read(), [], None
words = set(re.findall(r"\\w+", text))
process_setup.prepare(words, int(sys.argv[2]))
old_libraries.install(words, [text], notes)
exec(text)
json.dump([result, notes], sys.stdout)
"""


def run_in_child(text, seed=0):
    """The value that the program leaves in `result`, and the notes."""
    command = [sys.executable, "-c", CHILD, str(RUN.parent.parent), str(seed)]
    child = subprocess.run(command, input=textwrap.dedent(text), capture_output=True, text=True)
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)


def notebook(folder, source):
    cells = [{"cell_type": "markdown", "source": "# Hi"}, {"cell_type": "code", "source": source}]
    (folder / "a.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    return folder / "a.ipynb"


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        (["%matplotlib inline\n", "x = 1"], "pass\nx = 1"),
        ("if x:\n    !echo it's (\n    y = !ls\n\nf?", "if x:\n    pass\n    pass\n\npass"),
        ("!apt install \\\n  xvfb\npip install gym\nx = 1", "pass\n\npass\nx = 1"),
        ("%time q = f(1,\n  2)\nq = %time f()\n%timeit f()", "q = f(1,\n  2)\nq = f()\npass"),
        ("%%time\nx = 1\n!ls", "\nx = 1\npass"),
        ("%%bash\nls", ""),
        ("x = (5\n  % 2\n  != 1)  # why?", None),
        ("x = 5 \\\n  % 2\n# what?", None),
        ("x = '''\n%d\n!\n'''", None),
        ("x = (", None),
        ("", None),
    ],
)
def test_a_cell_becomes_python(tmp_path, cell, python):
    assert cells_of(notebook(tmp_path, cell)) == [cell if python is None else python]


def test_writefile_writes_when_it_is_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (cell,) = cells_of(notebook(tmp_path, "%%writefile x.py\nα = '1'"))
    assert not Path("x.py").exists()
    exec(cell, {})
    assert Path("x.py").read_text("utf-8") == "α = '1'\n"


@pytest.mark.parametrize("data", [b"", b"\xff", b"[]", b'{"worksheets": []}', b'{"cells": [1]}'])
def test_other_files_are_no_notebooks(tmp_path, data):
    (tmp_path / "a.ipynb").write_bytes(data)
    with pytest.raises(ValueError, match="is not a notebook"):
        cells_of(tmp_path / "a.ipynb")


def test_stand_ins_import_nothing_heavy():
    result, notes = run_in_child("""
        import cv2, imageio, multiprocessing, tqdm, wandb
        from concurrent.futures import ProcessPoolExecutor
        from google.colab import drive
        from IPython.display import clear_output
        from matplotlib import pyplot as plt
        from tqdm.auto import trange
        display(get_ipython().system("ls"), clear_output(wait=True))
        (line,), (_, _, bars) = plt.plot([1]), plt.hist([1])
        print(f"{2 * line / 3 - 1:.2f}", "%.1f" % line, len(line), line < 3)
        assert is_stand_in(line) and is_stand_in(cv2) and not is_stand_in(multiprocessing)
        assert cv2.waitKey(1) & 0xFF != ord("q")
        with trange(3) as bar:
            bar.set_description("training")
            assert list(bar) == list(tqdm.notebook.tqdm(range(3))) == [0, 1, 2]
        assert wandb.init(config={"alpha": 0.5}).config["alpha"] == wandb.config.alpha == 0.5
        assert multiprocessing.Pool(2).map_async(lambda x: -x, [1]).get() == [-1]
        assert ProcessPoolExecutor().submit(lambda: 1).result() == 1
        result = [input("How many episodes?"), "numpy" in sys.modules]
    """)
    assert (result, notes) == (["100", False], [])


def test_the_seed_decides_every_generator():
    program = """
        import random, numpy as np
        def draw():
            new = random.Random(), np.random.default_rng(), np.random.RandomState()
            return [each.random() for each in (random, np.random, *new)]
        result = [draw()]
        for number in (1, 0):
            restart_randomness(number)
            result.append(draw())
    """
    (first, second, again), _ = run_in_child(program)
    assert first == again == run_in_child(program)[0][0]
    assert not set(first) & {*second, *run_in_child(program, seed=1)[0][0]}


def test_gymnasium_keeps_its_interface_and_draws_nothing():
    result, notes = run_in_child("""
        import gymnasium as gym, matplotlib.pyplot as plt, numpy as np
        for mode in ("human", "rgb_array", "ansi"):
            env = gym.wrappers.RecordVideo(gym.make("FrozenLake-v0", render_mode=mode), "videos")
            result = [len(env.reset()), len(env.step(0)), hasattr(env, "P")]
            assert is_stand_in(env.render()) and np.array([env.render()]).ndim == 4
            env.close()
        figure, ((a, b, c), (d, e, f)) = plt.subplots(2, 3)
        assert plt.subplots(squeeze=False)[1].shape == (1, 1) and len(figure.subplots(3)) == 3
        plt.subplots()[1].plot([1])
    """)
    assert result == [2, 5, False]
    assert notes == ["The id FrozenLake-v0 is retired, so write FrozenLake-v1 today."]


def test_old_gym():
    result, notes = run_in_child("""
        import gym
        from gym.envs.registration import register
        from gym.envs.toy_text import discrete
        from gym.envs.toy_text.frozen_lake import FrozenLakeEnv
        register(id="Still-v0", entry_point="gym.envs.toy_text:FrozenLakeEnv",
                 kwargs={"is_slippery": False}, max_episode_steps=2)
        class Doubled(gym.ObservationWrapper):
            def observation(self, state):
                return 2 * state
        env = Doubled(gym.wrappers.Monitor(gym.make("Still-v0"), "videos"))
        env.seed(0), env.render(mode="human"), env.close()
        # state, info = env.reset()
        state, done = env.reset(), False
        assert (state, env.nS, env.nA, len(env.P), FrozenLakeEnv().reset()) == (0, 16, 4, 16, 0)
        assert isinstance(env.action_space, gym.spaces.Discrete)
        result = [env.step(2)[:3], env.step(2)[2], env.step(2)[3]["TimeLimit.truncated"]]
        taxi = gym.make("Taxi-v2").env
        taxi.reset(), taxi.render("ansi")
        taxi.s = 328
        assert taxi.step(0)[:3] == (428, -1, False)
        own = discrete.DiscreteEnv(2, 1, {0: {0: [(1.0, 1, 5, True)]}}, [1, 0])
        assert (own.reset(), own.step(0)[:3]) == (0, (1, 5, True))
    """)
    assert result == [[2, 0, False], True, True]
    assert len(notes) == 2 and "five values" in notes[0] and "Taxi-v2" in notes[1]


def test_gym_with_the_new_interface():
    result, notes = run_in_child("""
        import gym
        env = gym.make("CliffWalking-v0")
        state, info = env.reset()
        result = [state, len(env.step(0)), len(env.P)]
    """)
    assert result == [36, 5, 48]
    assert len(notes) == 2 and "five values" not in notes[0]


def test_old_numpy_scipy_and_pandas():
    pytest.importorskip("pandas")
    result, notes = run_in_child("""
        import numpy as np, pandas as pd
        assert (to_int("11", 2), to_float("1.5"), np.where([0, 1])[0][0], notes) == (3, 1.5, 1, [])
        from scipy import rand
        assert np.float is float and np.int is int and np.Inf > rand() and np.isnan(np.NaN)
        assert (to_int(np.array([2])), to_float(np.array([[0.5]]))) == (2, 0.5)
        assert np.where(True)[0].tolist() == [0] and np.bool8 is np.bool_
        q = pd.DataFrame(columns=["left", "right"], dtype=np.float)
        for state in ("a", "b"):
            q = q.append(pd.Series([0, 0], index=q.columns, name=state))
        q.ix["b", "left"] += 0.5
        q.ix[0, 1] = q.ix["b", :].max() + 1
        q.plot()
        result = q.to_dict("index")
    """)
    assert result == {"a": {"left": 0, "right": 1.5}, "b": {"left": 0.5, "right": 0}}
    assert len(notes) == len(set(notes))
    assert "NumPy has removed np.float, so write float today." in notes


class OldEnvironment:
    def reset(self):
        return 0

    def step(self, action):
        return 0, 0.0, False, {}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("s, r, done, info = env.step(0)", "terminated, truncated, info = env.step"),
        ("np.zeros((16, 4))[pair]", "pair holds that whole pair"),
        ("{}[pair, 0]", "state, info = env.reset()"),
        ("s, r, done, cut, info = old.step(0)", "returns four"),
        ("s, info = old.reset()", "only the state"),
        ("s = old.reset()[0]", "only the state"),
        ("env.seed(0)", "env.reset(seed="),
        ("env.P[0]", "env.unwrapped.P"),
        ("env.env.nS", "env.observation_space.n"),
        ("env.render(mode='human')", "render_mode"),
        ("env.stepp(0)", ""),
        ("old.seed(0)", ""),
        ("a, b, c, d = range(5)", ""),
        ("1 / 0", ""),
    ],
)
def test_a_changed_library_is_explained(line, advice):
    env = gymnasium.make("FrozenLake-v1")
    with pytest.raises((ValueError, TypeError, LookupError, AttributeError, ArithmeticError)) as it:
        exec(line, {"env": env, "pair": env.reset(), "old": OldEnvironment(), "np": np})
    frames = [frame for frame, _ in traceback.walk_tb(it.tb)][1:2]
    text = explain(it.value, line, frames)
    assert advice in text if advice else text == ""


def test_the_course_environment(tmp_path, monkeypatch):
    (tmp_path / "worlds.json").write_text(course_worlds())
    monkeypatch.setenv("TUI_RL_COURSE_WORLDS", str(tmp_path / "worlds.json"))
    course = runpy.run_path(str(RUN / "course" / "ShortCutEnvironment.py"))
    env = course["ShortcutEnvironment"](np.int64(1))
    assert (env.world, env.state_size(), env.possible_actions()) == ("shortcut", 144, [0, 1, 2, 3])
    assert {(env.reset(), env.state()) for _ in range(50)} == {(0, 26), (1, 110)}
    with pytest.raises(ValueError, match="from 0 to 3"):
        env.step(-1)
    start, rewards, actions = env.state(), set(), np.random.default_rng(0)
    while not env.done():
        reward = env.step(actions.integers(4))
        assert reward == -1 or env.state() == start
        rewards.add(reward)
    assert rewards == {-1, -100}
    with pytest.raises(ValueError, match="had ended"):
        env.step(0)
    windy, blown = course["WindyShortcutEnvironment"](0), 0
    for _ in range(1000):
        windy.reset()
        windy.step(2)
        blown += windy.y != windy.starty
    assert 430 < blown < 570
