from compileall import compile_dir
from pathlib import Path

import pytest
from hypothesis import settings

import tui_rl
from tui_rl.cli import main
from tui_rl.td import engine

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled():
    compile_dir(Path(tui_rl.__file__).parent, quiet=2)  # as installing does: children start sooner
    engine.compile_now()


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TUI_RL_DATA", str(folder := tmp_path_factory.mktemp("data")))
    return folder


@pytest.fixture
def interpreted(monkeypatch):
    """Call it to switch to the plain Python loop for the rest of the test."""
    return lambda: monkeypatch.setattr(engine, "_ready", {})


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
