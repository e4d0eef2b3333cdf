"""`%%check`, in an IPython shell that is given cells as a notebook would give them."""

import random
import re
import subprocess
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tui_rl.check import submission
from tui_rl.notebook.checking import cell_check

slow = pytest.mark.slow

WORLD = """\
import random
import numpy as np

class Corridor:
    def reset(self):
        self.state = 0
        return self.state

    def step(self, action):
        self.state = max(0, self.state + (1 if action else -1))
        return self.state, -1, self.state == 5

env = Corridor()
Q = np.zeros((6, 2))
alpha, gamma, epsilon = 0.5, 0.9, 0.2

def choose(Q, state):
    if random.random() < epsilon:
        return random.randrange(2)
    return int(np.argmax(Q[state]))
"""
LOOP = """\
for episode in range(60):
    state, done = env.reset(), False
    while not done:
        action = choose(Q, state)
        next_state, reward, done = env.step(action)
        target = reward + gamma * np.max(Q[next_state])
        Q[state, action] += alpha * (target - Q[state, action])
        state = next_state
"""
UPDATE = """\
def update(state, action, reward, next_state):
    target = reward + gamma * np.max(Q[next_state])
    Q[state, action] += alpha * (target - Q[state, action])
"""
LOOP_OF_UPDATES = re.sub(r"target = .*\n.*", "update(state, action, reward, next_state)", LOOP)
FUNCTION = "def q_learning(env):\n    Q = np.zeros((6, 2))\n"
FUNCTION += re.sub(r"(?m)^(?=.)", "    ", LOOP) + "    return Q\n"
AGENT = """\
class QLearningAgent:
    def __init__(self, n_states, n_actions, alpha=0.5, gamma=0.9, epsilon=0.2):
        self.Q = np.zeros((n_states, n_actions))
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon

    def select_action(self, state):
        if random.random() < self.epsilon:
            return random.randrange(self.Q.shape[1])
        return int(np.argmax(self.Q[state]))

    def update(self, state, action, reward, next_state):
        target = reward + self.gamma * np.max(self.Q[next_state])
        self.Q[state, action] += self.alpha * (target - self.Q[state, action])
"""
AGENT_LOOP = "agent = QLearningAgent(6, 2)\n" + LOOP_OF_UPDATES.replace(
    "choose(Q, ", "agent.select_action("
).replace("update(", "agent.update(")


def faulty(code):
    """It reads the state that was left, in place of the next one."""
    assert "Q[next_state]" in code
    return code.replace("Q[next_state]", "Q[state]")


class Notebook:
    def __init__(self, shell, capsys):
        self.shell, self._capsys = shell, capsys

    def run(self, *cells, identity=None):
        self._capsys.readouterr()
        for cell in cells:
            self.shell.run_cell(cell, store_history=True, cell_id=identity)
        return re.sub(r"\x1b\[[\d;]*m", "", "".join(self._capsys.readouterr()))

    def check(self, code, options="", identity=None):
        return self.run(f"%%check {options}\n{code}", identity=identity)


@pytest.fixture
def unloaded(tmp_path, tmp_path_factory, monkeypatch, capsys):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    yield Notebook(shell, capsys)
    InteractiveShell.clear_instance()


@pytest.fixture
def notebook(unloaded):
    unloaded.run("%load_ext tui_rl", WORLD)
    return unloaded


@pytest.fixture
def replayed(notebook, monkeypatch):
    """Gives the earlier code that a check of a cell would run, without running it."""

    def earlier_code(code, **options):
        seen = []

        def record(cells, cell, request):
            seen.append("\n".join(text for origin, text in cells if origin is not cell))
            return [cell_check.Verdict("", "", "ok")]

        monkeypatch.setattr(cell_check, "_run", record)
        notebook.check(code, **options)
        return seen[0]

    return earlier_code


def test_a_mistake_is_shown_with_its_formula_and_line_and_nothing_changes(notebook, tmp_path):
    notebook.run(LOOP)
    variables = notebook.shell.user_ns
    table, names = variables["Q"].copy(), set(variables)
    luck = random.getstate(), np.random.get_state()[1].tolist()
    shown = notebook.check(faulty(LOOP) + "alpha = 7\nnew = 1\nnp.save('table', Q)\n")
    assert "✕ mistake" in shown and "this cell, line 7" in shown
    assert "textbook     Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) - Q(S,A)]" in shown
    assert "yours        Q(S,A) ← Q(S,A) + α [R + γ Q(another state) - Q(S,A)]" in shown
    assert (variables["Q"] == table).all() and variables["alpha"] == 0.5
    assert all(name.startswith("_i") for name in set(variables) - names)
    assert luck == (random.getstate(), np.random.get_state()[1].tolist())
    assert not list(tmp_path.iterdir())


def test_faulty_versions_that_were_fixed_are_not_reported(notebook):
    notebook.run(faulty(LOOP), faulty(FUNCTION), "q_learning(env)", faulty(UPDATE), UPDATE)
    shown = notebook.check(LOOP_OF_UPDATES)
    assert shown.count("✓ ok") == 1 and "mistake" not in shown


@slow
def test_a_fault_in_an_earlier_definition_names_its_cell(notebook):
    notebook.run("x = 1\n\n" + faulty(UPDATE))
    assert "cell [3], line 4" in notebook.check(LOOP_OF_UPDATES)


@slow
@pytest.mark.parametrize(
    ("definition", "use"),
    [(UPDATE, LOOP_OF_UPDATES), (AGENT, AGENT_LOOP), (FUNCTION, "table = q_learning(env)")],
    ids=["update", "class", "function"],
)
def test_a_definition_is_trained_by_the_loop_that_uses_it(notebook, definition, use):
    notebook.run(faulty(definition), use)
    shown = notebook.check(definition)
    assert "✓ ok" in shown and "trained by the code in cell [4]" in shown and "✕" not in shown
    notebook.run(definition)
    assert re.search("(?s)✕ mistake.*this cell, line", notebook.check(faulty(definition)))


@slow
@pytest.mark.parametrize("definition", [AGENT, FUNCTION], ids=["class", "function"])
def test_a_definition_that_nothing_uses_yet(notebook, definition):
    assert "✓ ok" in notebook.check(definition)
    assert "✕ mistake" in notebook.check(faulty(definition))


@slow
def test_an_outdated_call_is_not_blamed_on_the_cell(notebook):
    notebook.run(FUNCTION.replace("(env)", "(env, unused)"), "q_learning(env, 1)")
    assert "✓ ok" in notebook.check(FUNCTION)


@slow
def test_modules_and_data_beside_and_above_the_notebook(notebook, tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    (tmp_path / "gamma.txt").write_text("0.75")
    (tmp_path / "lab/alpha.txt").write_text("0.25")
    other = faulty(AGENT).replace("QLearningAgent", "OtherAgent")
    (tmp_path / "lab/my_agents.py").write_text(f"import random\nimport numpy as np\n{AGENT}{other}")
    monkeypatch.chdir(tmp_path / "lab")
    monkeypatch.syspath_prepend(tmp_path / "lab")
    notebook.run(
        "from my_agents import QLearningAgent",
        "rates = float(np.loadtxt('alpha.txt')), float(np.loadtxt('../gamma.txt'))",
    )
    shown = notebook.check(AGENT_LOOP.replace("(6, 2)", "(6, 2, *rates)"))
    assert "✓ ok" in shown and "α 0.25, γ 0.75" in shown and "OtherAgent" not in shown


@slow
def test_results_of_training_are_copied_or_else_named(notebook):
    notebook.run(faulty(FUNCTION), "gamma = 0.5 + q_learning(env).shape[1] / 8")
    shown = notebook.check(LOOP)
    assert "✓ ok" in shown and "γ 0.75" in shown and "q_learning" not in shown
    notebook.run("world = (q_learning(env), Corridor())[1]")
    shown = notebook.check(LOOP.replace("env.", "world."))
    assert "? unchecked" in shown and "world was made by the training" in shown


@slow
def test_the_rule_can_be_named_and_broken_cells_are_explained(notebook):
    assert "✕ mistake" in notebook.check(LOOP, "--rule sarsa")
    assert re.search("(?s)cannot read this cell.*this cell, line 3", notebook.check("x = 1\nif x"))
    assert "NameError: name 'rate'" in notebook.check(LOOP.replace("alpha", "rate"))


def test_bad_options_get_one_line(notebook):
    assert "Did you mean sarsa?" in notebook.check(LOOP, "--rule sarse")
    assert notebook.check(LOOP, "--open").count("\n") == 1


def test_an_interrupt_ends_the_child(notebook, monkeypatch):
    children, start = [], subprocess.Popen

    def remember(*arguments, **options):
        children.append(start(*arguments, **options))
        return children[-1]

    def interrupt(self, seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(submission.subprocess, "Popen", remember)
    monkeypatch.setattr(cell_check, "Event", type("Interrupted", (), {"wait": interrupt}))
    assert notebook.check(LOOP) == "UsageError: the check was interrupted. Nothing has changed.\n"
    assert children[0].wait(5) != 0


def test_only_what_the_cell_needs_is_replayed(notebook, replayed):
    notebook.run(
        "import time; gamma = 0.8; unrelated = time.time()",
        "Q[5] = 0\nprint(Q)\nbest = Q.max()",
        LOOP + "    epsilon *= 0.9\n",
        "def fill(table):\n    table[0] = 1\nfill(Q)",
        "%time alpha = 0.25",
    )
    code = replayed(LOOP)
    assert all(part in code for part in ("gamma = 0.8", "Q[5] = 0", "fill(Q)", "alpha = 0.25"))
    assert not any(part in code for part in ("time", "print", "best", "episode", "pickle"))


@pytest.mark.parametrize("start", ["", "\n\n", "%%time\n"])
@pytest.mark.parametrize("error", ["1 / 0", "raise KeyboardInterrupt"])
def test_a_failed_cell_counts_up_to_its_failure(notebook, replayed, start, error):
    notebook.run(f"{start}alpha = 0.125\n{error}\ngamma = 0.375", "epsilon = 0.625\nif")
    code = replayed(LOOP)
    assert "0.125" in code and "0.375" not in code and "0.625" not in code


def test_cells_from_before_the_extension_was_loaded(unloaded, request):
    unloaded.run(WORLD, "alpha = 0.125\ngamma = mistyped\nepsilon = 0.625")
    unloaded.run("%load_ext tui_rl\nrounds = 20", "%reload_ext tui_rl")
    unloaded.shell.user_ns["from_a_widget"] = 3
    seen = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cell_check, "_check_replay", lambda replay, *_: seen.append(replay) or [])
        unloaded.check(LOOP.replace("60", "rounds * from_a_widget"))
    code = "\n".join(text for _, text in seen[0].cells()[:-1])
    variables = {}
    exec(code, variables)
    wanted = {"alpha": 0.125, "gamma": 0.9, "epsilon": 0.2, "rounds": 20, "from_a_widget": 3}
    assert {name: variables[name] for name in wanted} == wanted


def test_updating_a_dict_is_not_taken_for_training(notebook, replayed):
    notebook.run(AGENT, "settings = {}", "settings.update({'rounds': 20})")
    assert "settings.update" in replayed(LOOP.replace("60", "settings['rounds']"))


def test_slow_work_is_not_repeated(notebook, replayed, monkeypatch):
    monkeypatch.setattr("tui_rl.notebook.checking.effects._SLOW_SECONDS", 0)
    notebook.run("def search():\n    for guess in (0.1, 0.3): pass\n    return guess")
    notebook.run("alpha = search()")
    variables = {}
    exec(replayed(LOOP), variables)
    assert variables["alpha"] == 0.3 and "search" not in variables


def test_an_earlier_check_cell_gives_its_definitions(notebook, replayed):
    notebook.run(faulty(UPDATE))
    replayed(UPDATE)
    code = replayed(LOOP_OF_UPDATES)
    assert "Q[next_state]" in code and "np.max(Q[state])" not in code


@pytest.mark.parametrize("identity", ["a", None])
def test_a_line_that_was_deleted_from_the_check_cell_is_forgotten(replayed, identity):
    replayed("Q = np.zeros((6, 2), int)\n" + LOOP, identity=identity)
    assert "int)" not in replayed(LOOP, identity=identity)
