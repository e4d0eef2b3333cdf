"""The commands and their options."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from tui_rl import values
from tui_rl.errors import BadInput
from tui_rl.td.settings import SETTINGS

AGENTS = "sarsa, q-learning, or any other that `tui-rl list` names"
WORLDS = "shortcut (default), another that `tui-rl list` names, a file, or gym:ID"
MEASURES = (
    "sum-of-rewards, discounted-return, steps, reward-so-far, episodes-finished, goal-share, "
    "rms-error, greedy-value, or action:ACTION@STATE (default: the world's own)"
)
EXAMPLES = """\
examples:
  tui-rl                                 watch SARSA learn ShortCut
  tui-rl q-learning --world windy        another agent, in another world
  tui-rl race sarsa --alpha 0.1,0.9      two settings, the same random numbers
  tui-rl book figure-8.2                 a figure from Sutton & Barto
  tui-rl check --example                 find the mistake in an agent

`tui-rl COMMAND --help` lists a command's options. In the app, ? lists the keys."""


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}. See `{self.prog} --help`.")

    def number_option(self, option: str, allowed: values.Range, help: str, **more: Any) -> None:
        self.add_argument(option, type=partial(allowed.read, option), help=help, **more)

    def world_options(self) -> None:
        self.add_argument("--world", default="shortcut", metavar="NAME|FILE", help=WORLDS)
        self.add_argument("--wind", metavar="DIRECTION:CHANCE", help="such as down:0.5, or none")
        cap = "cut each episode off after this many steps"
        self.number_option("--max-steps", values.MAX_STEPS, cap, metavar="K")

    def run_options(self) -> None:
        self.world_options()
        group = self.add_argument_group("settings")
        for name, setting in SETTINGS.items():
            option = "--" + name.replace("_", "-")
            group.add_argument(
                option, type=_listed(option, name), metavar="X", help=setting.meaning
            )
        self.seed_option()
        self.number_option("--episodes", values.EPISODES, "how many to learn for", metavar="E")

    def one_agent_options(self) -> None:
        self.add_argument("agent", nargs="?", default="sarsa", metavar="AGENT", help=AGENTS)
        self.run_options()
        self.add_argument(
            "--fork",
            action="append",
            default=[],
            metavar="T:CHANGE",
            help="after step T, change a setting or choose the move: 500:alpha=0.5, 500:left",
        )

    def many_agents_options(self) -> None:
        self.add_argument(
            "agents",
            nargs="*",
            metavar="AGENT",
            help=f"{AGENTS}, perhaps with its own settings: sarsa:alpha=0.5 "
            "(default: SARSA, Q-learning, Expected SARSA and n-step SARSA; in a random walk, "
            "TD(0), n-step TD, TD(λ) and Monte Carlo)",
        )
        self.run_options()
        self.epilog = "A setting can be a list: --alpha 0.1,0.9"

    def runs_option(self) -> None:
        meaning = f"for each setting (default: {values.USUAL_RUNS})"
        self.number_option("--runs", values.RUNS, meaning, default=values.USUAL_RUNS, metavar="R")

    def seed_option(self) -> None:
        self.number_option(
            "--seed", values.SEED, "fixes all that is random (default: 0)", default=0, metavar="S"
        )

    def study_output_options(self) -> None:
        self.json_option()
        self.add_argument("--csv", metavar="FILE", help="write the mean curves")
        self.add_argument("--plot", metavar="FILE", help="draw them, as .png, .svg or .pdf")
        self.number_option("--threads", values.THREADS, "default: one for each core", metavar="K")
        self.add_argument("--app", action="store_true", help="open the Study screen instead")

    def opening_options(self) -> None:
        self.add_argument("--paused", action="store_true", help="open without playing")
        self.number_option("--step", values.STEP, "open paused at this step", metavar="T")
        self.add_argument(
            "--record", metavar="FILE.gif", help="write the automatic show as an animation instead"
        )

    def json_option(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON instead of a table")


def parse(argv: Sequence[str]) -> Namespace:
    parser = Parser(
        prog="tui-rl",
        description="See how temporal-difference learning works.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_const", const="about:version", dest="handler")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: str, summary: str) -> Parser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(handler=handler)
        return added

    watch = command("watch", "screens:watch", "watch one agent learn (the default)")
    watch.one_agent_options()
    watch.opening_options()

    race = command("race", "screens:race", "race two to six agents on the same seed")
    race.many_agents_options()
    race.opening_options()
    race.number_option(
        "--at-episode",
        values.EPISODES,
        "open paused here; --step then counts within it",
        metavar="E",
    )
    race.add_argument(
        "--clock", choices=("episode", "step"), type=str.lower, help="default: episode"
    )

    learn = command("learn", "screens:learn", "take the course, or play a lesson file")
    learn.add_argument("lesson", nargs="?", metavar="LESSON", help="0 to 13, practice, or a file")
    learn.add_argument("--student", metavar="ID", help="take it as homework, with your own numbers")

    mark = command("mark", "mark:run", "score the homework that students have handed in")
    mark.add_argument("lesson", metavar="LESSON", help="the file, or the number, that was set")
    mark.add_argument("hand_ins", nargs="+", metavar="HAND-IN", help="files, a folder or a zip")
    mark.add_argument("--csv", metavar="FILE", help="write a row for each student")

    edit = command("edit", "screens:edit", "paint a world of your own")
    edit.add_argument(
        "file", nargs="?", metavar="FILE", help="a map to change, or a new one's name"
    )
    edit.world_options()

    reopen = command("open", "screens:reopen", "open a saved run or race")
    reopen.add_argument("file", metavar="FILE")

    trace = command("trace", "trace:trace", "print steps as JSON Lines")
    trace.one_agent_options()
    trace.number_option("--steps", values.STEP, "how many to print", required=True, metavar="K")
    trace.number_option(
        "--from", values.FIRST_STEP, "the first one", dest="first", default=1, metavar="T"
    )

    study = command("study", "study:study", "average many runs of each setting")
    study.many_agents_options()
    study.number_option(
        "--steps", values.EPISODES, "a run's length, in place of --episodes", metavar="K"
    )
    study.runs_option()
    study.add_argument("--measure", metavar="NAME", help=MEASURES)
    study.add_argument("--x", metavar="AXIS", help="episode, step, or a setting that has a list")
    study.add_argument("--file", metavar="FILE", help="run a study file")
    study.number_option(
        "--smooth", values.EPISODES, "the most episodes that a plot smooths over", metavar="K"
    )
    study.study_output_options()
    study.set_defaults(world=None, runs=None, seed=None)  # a study file may give these

    book = command("book", "study:book", "draw a figure from Sutton & Barto, or list them")
    book.add_argument("name", nargs="?", metavar="NAME", help="such as figure-8.2")
    book.number_option(
        "--runs", values.RUNS, "for each curve (default: the figure's own)", metavar="R"
    )
    book.seed_option()
    book.study_output_options()

    report = command("report", "study:report", "write the whole course study, with figures")
    report.add_argument("folder", metavar="FOLDER")
    report.runs_option()
    report.seed_option()

    solve = command("solve", "solve:solve", "print a world's exact values")
    solve.world_options()
    for name in ("gamma", "epsilon"):
        solve.number_option(f"--{name}", values.SHARE, SETTINGS[name].meaning, metavar="X")
    solve.json_option()

    command("list", "listing:show", "name every agent and every built-in world")

    check = command("check", "check:run", "find the first wrong update in your own agent")
    check.add_argument(
        "paths", nargs="*", metavar="PATH", help="a script, notebook, folder or zip; it is run"
    )
    check.add_argument("--example", action="store_true", help="check a small faulty example")
    check.add_argument("--open", action="store_true", help="open the debugger at the first mistake")
    check.add_argument("--race", action="store_true", help="race it against the built-in agent")
    check.add_argument("--class", dest="name", metavar="NAME", help="report only this class")
    check.add_argument("--rule", metavar="AGENT", help="the algorithm that it is meant to be")
    check.add_argument("--run", metavar="[FILE:]FUNCTION", help="the function that trains it")
    check.add_argument(
        "--python",
        metavar="PATH",
        help="the Python or environment that runs it (default: the active one)",
    )
    check.json_option()
    check.add_argument("--csv", metavar="FILE", help="write a row for each finding")

    if not argv or argv[0] not in (*commands.choices, "-h", "--help", "--version"):
        argv = ["watch", *argv]
    if argv[0] in commands.choices:  # agents and options may then come in any order
        return commands.choices[argv[0]].parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def _listed(option: str, name: str) -> Callable[[str], list[float | str]]:
    setting = SETTINGS[name]
    return lambda text: [setting.shown(setting.read(option, part)) for part in text.split(",")]
