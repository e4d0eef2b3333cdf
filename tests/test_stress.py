"""Random use, and random input to each parser."""

import random
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.app import in_app
from tests.support.monkey import random_walk, starting_points
from tests.support.runs import moment_at, read_log, simulate
from tests.test_lessons import OWN
from tests.test_saving import GOLDEN
from tui_rl.agents.specs import read_agents
from tui_rl.errors import BadInput
from tui_rl.lessons.reader import read_lesson
from tui_rl.lessons.staging import validate
from tui_rl.paint.palette import palette_for
from tui_rl.runs.conditions import NUMBERS, TRUTHS, Condition
from tui_rl.runs.runfile import load_run
from tui_rl.td.log import Log
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import step_values
from tui_rl.world.catalogue import built_in, load_world

MAPS = Path(__file__).parents[1] / "tui_rl" / "world" / "maps"
VALUES = [
    "nan",
    "-1",
    "1e999",
    "9" * 30,
    '""',
    '"x"',
    "[]",
    "[[1]]",
    '["sarsa"]',
    "{}",
    "{a=1}",
    "true",
    "0",
    "1",
    "0.5",
    "1979-05-27",
    '"\\u0000"',
    '"a.b"',
]
many = settings(max_examples=300)


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=12).map("".join)


@st.composite
def damaged(draw, text):
    """With some lines dropped, repeated or given another value."""
    lines = text.split("\n")
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(lines) - 1))
        key = lines[at].partition("=")[0]
        lines[at] = draw(
            st.sampled_from(
                ["", draw(st.sampled_from(lines)), *(f"{key}= {value}" for value in VALUES)]
            )
        )
    return "\n".join(lines)


def is_read_or_refused(text, read):
    """Anything but a result or a BadInput with a message is raised."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "input")).write_text(text, "utf-8")
        try:
            read(path)
        except BadInput as problem:
            return str(path) in str(problem)
    return True


@many
@given(
    joined(*'SG.CX#*Hf,; \t\n\n\r"ßé', "map=", "Title")
    | damaged((MAPS / "windy-gridworld.toml").read_text("utf-8"))
)
def test_any_map(text):
    assert is_read_or_refused(text, lambda path: moment_at(simulate(world=load_world(path)), 50))


@many
@given(damaged((GOLDEN / "version-1.run.toml").read_text("utf-8")))
def test_any_saved_run(text):
    assert is_read_or_refused(text, lambda path: moment_at(load_run(path).session().lanes[0], 3000))


@many
@given(
    damaged(
        OWN.replace(
            "step = 3", 'step = 3\nagents = ["sarsa"]\nshow = ["grid"]\nwind = "up"\nuntil = "fell"'
        )
        + "wrong = []\nthen = {}\nkind = 'number'\n"
    )
)
def test_any_lesson(text):
    assert is_read_or_refused(text, lambda path: validate(read_lesson(path)))


@many
@given(
    joined(
        *NUMBERS,
        *TRUTHS,
        *"()<>=+-*/%,. 019",
        " and ",
        " not ",
        "abs(",
        "enters(",
        "1e999",
        "9" * 99,
        "1j",
        " if ",
        "None",
    )
)
def test_any_condition(text):
    run = simulate("nstep")
    with suppress(BadInput):
        hits = Condition(text).hits(run.world, Log(*read_log(run, 20), None, None, None))
        assert set(hits) <= set(range(20))


@many
@given(
    joined("sarsa", "nstep", *":=,; .-019", "alpha", "n", "inf", "nan", "ties", "first", "ε", "²")
)
def test_any_agent(text):
    with suppress(BadInput):
        for agent in read_agents([text], built_in("tiny")):
            assert read_agents([agent.spec], built_in("tiny")) == [agent]


@pytest.mark.parametrize("rule", ["sarsa", "q", "expected", "nstep", "nstep:n=inf,"])
@pytest.mark.parametrize("edge", ["epsilon=0", "epsilon=1", "alpha=1", "alpha=0", "gamma=0"])
def test_edge_settings_draw_finite_numbers(rule, edge):
    run = simulate(f"{rule}{':' * (':' not in rule)}{edge}", wind="down:1", seed=2**63 - 1)
    for step in (1, 100_000, 250_001):
        moment = moment_at(run, step)
        panels = (
            update_panel(palette_for(), moment, 78, 6),
            step_values(palette_for(), moment, 40),
        )
        text = "".join(part.text for panel in panels for line in panel.lines for part in line)
        assert "δ" in text or "No value changes" in text
        assert not {"?", "∞"} & set(text.replace("n = ∞", ""))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("watch", "WatchScreen"),
        ("race", "RaceScreen"),
        ("study", "StudyScreen"),
        ("book", "StudyScreen"),
        ("edit", "EditScreen"),
        ("recording", "WatchScreen"),
        ("course", "LearnScreen"),
        ("practice", "Page"),
        ("lesson", "Page"),
        ("homework", "HomeworkScreen"),
    ],
)
@in_app
async def test_a_random_walk_raises_nothing(kind, screen, tmp_path):
    """tests/benchmarks/endurance.py walks from every starting point, and this from one of each."""
    start = random.Random(0).choice(starting_points()[kind])
    met = await random_walk(start, 100, seed=0, folder=tmp_path)
    assert any(name.endswith(screen) for name in met)
