"""Each parser, given the largest or deepest input that it lets in, with its memory capped."""

import subprocess
import sys

import pytest

from tests.test_lessons import OWN
from tests.test_saving import GOLDEN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")

CAPPED = """
import resource, sys
from tui_rl.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
sys.exit(main(sys.argv[1:]))
"""
RUN = (GOLDEN / "version-1.run.toml").read_text("utf-8")
MAP = 'version = 1\nmap = "SG"\n'
PAGE = OWN[OWN.index("[[page]]") :]
READ = "needs a terminal"  # so the file was read to its end

CASES = {
    "one long row": ("--world", lambda: "S" + "." * 1_900_000 + "G", "limit is 200×200"),
    "many rows": ("--world", lambda: "S\n" + ".\n" * 900_000 + "G", "limit is 200×200"),
    "blank lines": ("--world", lambda: " \n" * 900_000 + "SG", READ),
    "separators": ("--world", lambda: "S" + ", " * 900_000 + "G", "a blank is not a cell"),
    "too many bytes": ("--world", lambda: "SG" + " " * 2_000_000, "limit is 2 MB"),
    "deep lists": ("--world", lambda: MAP + "name = " + "[" * 500_000, "not a readable map"),
    "deep keys": ("--world", lambda: MAP + "a." * 900_000 + "a = 1", "too many parts"),
    "long number": ("--world", lambda: MAP + "slip = 0x" + "f" * 900_000, "slip must be"),
    "long key": ("--world", lambda: MAP + "k" * 1_900_000 + " = 1", "unknown key"),
    "many forks": (
        "open",
        lambda: RUN.replace(
            "fork = [",
            "fork = [" + "".join(f'{{step={9000 + k},move="up"}},' for k in range(20_000)),
        ),
        READ,
    ),
    "many bookmarks": (
        "open",
        lambda: RUN.replace("bookmark = [", "bookmark = [" + "{step=1}," * 20_000),
        READ,
    ),
    "many breakpoints": (
        "open",
        lambda: RUN.replace("breakpoints = [", "breakpoints = [" + '"fell",' * 100_000),
        "at most 10,000 breakpoints",
    ),
    "deep condition": ("open", lambda: RUN.replace('"fell"', f'"{"-" * 290}1>0"'), READ),
    "long condition": ("open", lambda: RUN.replace("fell", "(" * 900_000), "at most 300"),
    "many settings": (
        "open",
        lambda: RUN.replace("n=3", "n=" + "1," * 900_000 + "3", 1),
        "more than 1,000 settings",
    ),
    "many pages": ("learn", lambda: OWN + PAGE * (1_500_000 // len(PAGE)), "1 to 200"),
    "many agents": (
        "learn",
        lambda: OWN.replace("step = 3", "agents = [" + '"sarsa",' * 200_000 + "]\nstep = 3"),
        "more than 1,000 settings",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_read_or_refused_in_a_short_message(tmp_path, name):
    command, make, message = CASES[name]
    (path := tmp_path / "input.toml").write_text(make(), "utf-8")
    words = [sys.executable, "-c", CAPPED, command, path]
    done = subprocess.run(words, capture_output=True, text=True, env={"OPENBLAS_NUM_THREADS": "1"})
    assert done.returncode == 2 and message in done.stderr and len(done.stderr) < 500
