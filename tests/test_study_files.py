"""Reading and writing study files."""

from dataclasses import replace

import pytest

from tui_rl import BadInput, load_world
from tui_rl.studies.book import BOOK
from tui_rl.studies.study_file import read_study, study_text
from tui_rl.world.editing import painted
from tui_rl.world.map_writing import write_map

HEAD = 'version = 1\nworld = "cliff"\n'
SARSA = HEAD + 'agents = ["sarsa"]\n'


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "s.toml").write_text(text, encoding="utf-8")
        return read_study(tmp_path / "s.toml")

    return read_text


@pytest.mark.parametrize("name", BOOK)
def test_a_saved_study_reopens_the_same(read, name):
    experiment = read_study(BOOK[name])
    assert read(study_text(experiment)) == experiment


def test_an_edited_or_table_world_is_saved_within_the_study(read):
    experiment = read(SARSA)
    edited = replace(experiment, world=painted(experiment.world, 0, "#"), title='a "b" [c]')
    assert read(study_text(edited)) == edited
    for name in ("figure-6.5", "figure-8.4"):
        experiment = read_study(BOOK[name])
        capped = replace(experiment, world=replace(experiment.world, max_steps=77))
        assert read(study_text(capped)) == capped


def test_a_worlds_file_is_found_beside_the_study_and_may_name_the_measure(read, tmp_path):
    cliff = load_world("cliff")
    write_map(
        tmp_path / "m.toml", replace(cliff, defaults=replace(cliff.defaults, measure="steps"))
    )
    assert read(SARSA.replace("cliff", "m.toml")).measure.name == "steps"
    text = (tmp_path / "m.toml").read_text("utf-8").replace('"steps"', '"stairs"')
    (tmp_path / "m.toml").write_text(text, "utf-8")
    line = text[: text.index("stairs")].count("\n") + 1
    with pytest.raises(BadInput, match=f"m.toml, line {line}, .*unknown measure"):
        load_world(tmp_path / "m.toml")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (SARSA.replace("version = 1", "version = 9"), 1, "Upgrade"),
        (SARSA.replace("cliff", "clif"), 2, "Did you mean cliff"),
        (HEAD + 'agents = [\n"sarsa",\n"q-learning:alpha=7",\n]', 5, "alpha must be"),
        (HEAD + "agents = []", 3, "name from 1"),
        (SARSA + "run = 3", 4, "Did you mean runs"),
        (SARSA + "runs = 0", 4, "runs must be"),
        (SARSA + "runs = 1e12", 4, "too long"),
        (SARSA + "runs = 2\nsteps = 1e12", 4, "too long"),
        (SARSA + 'measure = "action:jump@3,0"', 4, "unknown action"),
        (SARSA + "episodes = 5\nsteps = 5", 5, "not both"),
        (SARSA + 'x = "step"', 4, "length in steps"),
        (SARSA + 'x = "planning"', 3, "no setting planning"),
        (SARSA + "[axes]\ny_range = [1, 0]", 5, "the lower first"),
        (HEAD + 'x = "alpha"\nagents = "sarsa:alpha=0,1"\n[axes]\nx_scale = "log"', 6, "log axis"),
        (HEAD + '[[group]]\nagents = "sarsa"\n[[group]]\nagents = "sarsa"\nruns = -1', 7, "runs"),
    ],
)
def test_a_mistake_is_reported_with_its_line(read, text, line, cause):
    with pytest.raises(BadInput, match=f"s.toml, line {line}, .*{cause}"):
        read(text)


def test_an_option_that_the_file_would_override_is_refused(command):
    status, _, message = command("study", "--file", BOOK["figure-8.2"], "--alpha", "0.5")
    assert status == 2 and "--alpha cannot go with --file" in message
