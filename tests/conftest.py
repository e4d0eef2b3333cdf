from collections import Counter
from compileall import compile_dir
from pathlib import Path

import pytest
from hypothesis import settings

import tui_rl
from tui_rl.cli import main
from tui_rl.td import engine

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

STEPS_BEFORE_COMPILING = 5000  # interpreting this many takes about as long as compiling


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session", autouse=True)
def compiled_when_needed():
    """A run's loop is compiled once the tests have asked it for enough steps to pay for that."""
    compile_dir(Path(tui_rl.__file__).parent, quiet=2)  # as installing does: children start sooner
    learn, asked = engine.learn, Counter()

    def compile_and_learn(algorithm, storage, steps, episodes, log=None):
        program = engine.Program(algorithm, engine.RUN if log is None else engine.LOGGED_RUN)
        asked[program] += int(steps) - int(storage.current.step)
        if asked[program] > STEPS_BEFORE_COMPILING:
            engine.compile_now([program])
        learn(algorithm, storage, steps, episodes, log)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "learn", compile_and_learn)
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TUI_RL_DATA", str(folder := tmp_path_factory.mktemp("data")))
    return folder


@pytest.fixture
def interpreted(monkeypatch):
    """Call it to switch to the plain Python loops for the rest of the test."""

    def switch():
        monkeypatch.setattr(engine, "_compiled", {})
        monkeypatch.setattr(engine, "compile_now", lambda programs: None)
        monkeypatch.setattr(engine, "compile_in_background", lambda programs: None)

    return switch


@pytest.fixture
def command(capsys):
    """Runs the command line, and returns its exit status, stdout and stderr."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def refusal(command):
    """Runs a command that must be refused with one message, and returns that."""

    def run(*arguments):
        status, out, err = command(*arguments)
        assert (status, out) == (2, "")
        assert err.startswith("tui-rl: ") and "Traceback" not in err
        return err

    return run
