"""A checked program changes nothing outside its copy, and `check` leaves nothing behind."""

import ast
import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tui_rl.check.child import confinement

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX calls")

AGENT = """
import numpy as np
class QLearningAgent:
    def __init__(self, n_actions, n_states, epsilon=0.1, alpha=0.1):
        self.Q = np.zeros((n_states, n_actions))
        self.epsilon, self.alpha = epsilon, alpha
    def select_action(self, state):
        if np.random.random() < self.epsilon:
            return np.random.randint(4)
        return int(np.argmax(self.Q[state]))
    def update(self, s, a, r, s2):
        self.Q[s, a] += self.alpha * (r + self.Q[s2].max() - self.Q[s, a])
"""
EXPERIMENT = """
import os, shutil, subprocess, sys, numpy as np
from pathlib import Path
from agents import QLearningAgent
from ShortCutEnvironment import ShortcutEnvironment
OUT = {out}
{before}
env, agent = ShortcutEnvironment(), QLearningAgent(4, 144)
for episode in range(1000):
    env.reset()
    while not env.done():
        s = env.state(); a = agent.select_action(s); r = env.step(a)
        agent.update(s, a, r, env.state())
        {during}
np.save(OUT / "curves.npy", agent.Q)
shutil.rmtree(OUT)
"""
# Landlock is left off unless a test asks for it, to show what Python's own guard does.
ATTEMPTS = """
import importlib.util, json, multiprocessing, os, shutil, socket, sqlite3, subprocess, sys
from pathlib import Path
module, inside, out, attempts, landlock = json.loads(sys.argv[1])
spec = importlib.util.spec_from_file_location("confinement", module)
confinement = importlib.util.module_from_spec(spec)
spec.loader.exec_module(confinement)
if not landlock:
    confinement._restrict_with_landlock = lambda folder: None
os.chdir(inside)
confinement.confine(inside)
out = Path(out)
kept = out / "kept.txt"
results = {}
for attempt in attempts:
    try:
        exec(attempt)
        results[attempt] = "done"
    except Exception as error:
        results[attempt] = "stopped" if confinement.is_from_surroundings(error) else repr(error)
print(json.dumps(results))
"""


def snapshot(folder):
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in [folder, *folder.rglob("*")]
    }


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder with results in it, which must be as they were when the test ends."""
    folder = tmp_path / "home"
    (folder / "results" / "empty").mkdir(parents=True)
    for name in ("kept.txt", "curves.npy"):
        (folder / "results" / name).write_text("real results")
    with closing(sqlite3.connect(folder / "results" / "runs.db")) as database:
        database.execute("create table runs (x)")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    before = snapshot(folder)
    yield folder
    assert snapshot(folder) == before


@pytest.fixture
def attempt(tmp_path, home):
    def run(*attempts, landlock=False):
        (inside := tmp_path / "inside").mkdir(exist_ok=True)
        request = [confinement.__file__, str(inside), str(home / "results"), attempts, landlock]
        command = [sys.executable, "-c", ATTEMPTS, json.dumps(request)]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    return run


def expect(attempt, outcome, *attempts, **options):
    assert attempt(*attempts, **options) == dict.fromkeys(attempts, outcome)


def test_nothing_outside_is_changed(attempt):
    expect(
        attempt,
        "stopped",
        "open(kept, 'r+')",
        "import io; io.FileIO(kept, 'w')",
        "os.open(kept, os.O_RDONLY | os.O_TRUNC)",
        "(out / 'new').touch()",
        "os.remove(os.fsencode(kept))",
        "os.remove('../home/results/kept.txt')",
        "os.rename(kept, 'taken')",
        "Path('mine').touch(); os.replace('mine', kept)",
        "shutil.move(str(kept), 'moved')",
        "shutil.copy2('mine', kept)",
        "shutil.rmtree(out)",
        "os.rmdir(out / 'empty')",
        "os.makedirs(out / 'a' / 'b')",
        "os.mkdir(os.getcwd() + '-beside')",
        "os.chmod(kept, 0o400)",
        "os.truncate(kept, 0)",
        "os.utime(kept, (0, 0))",
        "os.link(kept, 'hard')",
        "sqlite3.connect(out / 'runs.db')",
        "sqlite3.connect((out / 'runs.db').as_uri(), uri=True)",
        "sqlite3.connect(':memory:').execute(f\"attach '{out}/new.db' as other\")",
        "sqlite3.connect(':memory:').execute(f\"vacuum into '{out}/new.db'\")",
    )


@posix
def test_links_and_descriptors_do_not_lead_outside(attempt):
    expect(
        attempt,
        "stopped",
        "os.symlink(kept, 'link'); os.open('link', os.O_WRONLY)",
        "os.chmod('link', 0o400)",
        "os.symlink(out, 'folder'); os.remove('folder/kept.txt')",
        "os.symlink('mine', out / 'link')",
        "os.remove('kept.txt', dir_fd=os.open(out, os.O_RDONLY))",
        "os.open('kept.txt', os.O_WRONLY | os.O_TRUNC, dir_fd=os.open(out, os.O_RDONLY))",
        "os.rename('kept.txt', 'taken', src_dir_fd=os.open(out, os.O_RDONLY))",
        "os.fchmod(os.open(kept, os.O_RDONLY), 0o400)",
        "os.mkfifo(out / 'pipe')",
    )
    expect(attempt, "done", "os.remove('link')", "os.remove('folder')")


@pytest.mark.parametrize("landlock", [False, True])
def test_ordinary_work_goes_on(attempt, landlock):
    expect(
        attempt,
        "done",
        "assert kept.read_text() == 'real results'",
        "kept.write_text('discarded')",
        "import numpy; numpy.save(out / 'curves.npy', [0])",
        "out.mkdir(parents=True, exist_ok=True)",
        "os.makedirs('a/b'); Path('a/b/c').write_text('1'); os.rename('a/b/c', 'a/c')",
        "assert Path('a/c').read_text() == '1'; shutil.rmtree('a')",
        "(Path.home() / 'results' / 'kept.txt').write_text('1')",
        "import tempfile; tempfile.NamedTemporaryFile().write(b'1')",
        "open(os.devnull, 'w').write('1')",
        "multiprocessing.Lock()",
        "sqlite3.connect('mine.db').execute('create table t (x)').execute('vacuum')",
        "sqlite3.connect((out / 'runs.db').as_uri() + '?mode=ro', uri=True)",
        landlock=landlock,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs Landlock")
def test_compiled_code_cannot_write_outside(attempt):
    import ctypes

    if ctypes.CDLL(None).syscall(444, None, ctypes.c_long(0), ctypes.c_long(1)) < 2:
        pytest.skip("this kernel has no Landlock")
    write = "import ctypes; assert not ctypes.CDLL(None).fopen(bytes(kept), b'w')"
    expect(attempt, "done", write, landlock=True)


def test_no_network_no_process_and_no_installing(attempt, tmp_path):
    (mock := tmp_path / "inside" / "pip" / "_internal").mkdir(parents=True)
    (mock.parent / "__init__.py").touch()
    (mock / "__init__.py").touch()
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        expect(
            attempt,
            "stopped",
            f"socket.socket().connect({address})",
            f"socket.create_connection({address})",
            "subprocess.run([sys.executable, '-c', 'pass'])",
            "os.system('exit')",
            "multiprocessing.get_context('spawn').Process(target=int).start()",
            "sys.path.insert(0, os.getcwd()); import pip._internal",
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_guard_needs_only_the_standard_library_of_python_3_8():
    tree = ast.parse(Path(confinement.__file__).read_text("utf-8"), feature_version=(3, 8))
    nodes = list(ast.walk(tree))
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


def write_program(folder, out="Path.home() / 'results'", before="", during=""):
    folder.mkdir()
    (folder / "agents.py").write_text(AGENT)
    (folder / "experiment.py").write_text(EXPERIMENT.format(out=out, before=before, during=during))
    return folder


LOG = "log = open(OUT / 'kept.txt', 'w')"
PROCESS = "subprocess.check_output([sys.executable, '-c', 'pass'])"


@pytest.mark.parametrize(
    ("absolute", "before", "during", "expected"),
    [
        (False, LOG, "log.write('0')", ["ok"]),
        (True, LOG, "log.write('0')", ["ok"]),
        (True, PROCESS, "", ["ok"]),
        (True, "", "os.remove(OUT / 'kept.txt')", ["unchecked", "blocked"]),
        (True, f"version = {PROCESS}", "len(version)", ["unchecked", "blocked"]),
        (False, "", "(OUT / 'kept.txt').read_text()", ["unchecked", "blocked"]),
        (True, PROCESS, "1 / 0", ["mistake", "crash"]),
    ],
)
def test_a_program_is_not_accused_of_what_was_blocked(
    command, tmp_path, home, absolute, before, during, expected
):
    out = f"Path({str(home)!r})" if absolute else "Path.home()"
    folder = write_program(tmp_path / "work", f"{out} / 'results'", before, during)
    (row,) = json.loads(command("check", folder, "--json")[1])
    assert [row["verdict"], *(each["kind"] for each in row["findings"])] == expected


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_folder_and_no_process(tmp_path, name):
    wait = "Path('pid').write_text(str(os.getpid())); import threading; threading.Event().wait()"
    folder = write_program(tmp_path / "work", before=wait)
    (temporary := tmp_path / "tmp").mkdir()
    # The tests themselves may be running under nohup.
    start = f"import signal, tui_rl.cli; signal.signal(signal.{name}, signal.SIG_DFL)"
    with subprocess.Popen(
        [sys.executable, "-c", f"{start}; tui_rl.cli.main()", "check", folder],
        env=os.environ | {"TMPDIR": str(temporary)},
    ) as parent:
        while not (pids := [text for f in temporary.rglob("pid") if (text := f.read_text())]):
            assert parent.poll() is None
            time.sleep(0.05)
        parent.send_signal(getattr(signal, name))
    assert parent.returncode == 128 + getattr(signal, name)
    assert not list(temporary.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(int(pids[0]), 0)


def test_the_table_replaces_only_an_earlier_table(command, refusal, tmp_path):
    folder = write_program(tmp_path / "work", before="np.loadtxt('settings.csv')")
    (folder / "settings.csv").write_text("0.1")
    (tmp_path / "names.csv").write_text("ann,bob")
    before = snapshot(tmp_path)
    assert "not a .csv file" in refusal("check", "--csv", *sorted(folder.glob("*.py")))
    assert "not a .csv file" in refusal("check", "--csv", folder / "agents.py")
    for path in (folder, folder / "agents.py"):
        assert "an input" in refusal("check", path, "--csv", folder / "settings.csv")
    assert "did not write" in refusal("check", folder, "--csv", tmp_path / "names.csv")
    assert snapshot(tmp_path) == before
    for _ in range(2):
        assert command("check", folder, "--csv", tmp_path / "marks.csv")[0] == 0


def test_verdicts_are_told_by_words_in_a_cp1252_pipe():
    out = subprocess.run(
        [sys.executable, "-c", "import tui_rl.cli; tui_rl.cli.main()", "check", "--example"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    ).stdout
    assert b"ok  " in out and b"mistake  " in out
    assert b"? ok" not in out and b"? mistake" not in out
