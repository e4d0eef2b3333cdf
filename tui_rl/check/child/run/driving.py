"""Gets their code to train: by its scripts, by calling train(), or at last from a loop of ours."""

from __future__ import annotations

import ast
import os
import re
from functools import partial
from pathlib import PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING, Any, Callable

from ..names import STEP_CALL, TRAINERS, is_n_step, reads_named
from ..record.runs import STEPS
from .process_setup import restart_randomness
from .sources import has_loop
from .stand_ins import keyboard
from .supplies import (
    EPISODES,
    OUR_LOOP,
    USUAL_N,
    CannotCall,
    arguments_for,
    construct,
    drive_update,
    environment_for,
    method_of,
    roles_of,
    settings_for,
)

if TYPE_CHECKING:
    from .hooks import Hooks

LONG_N = 40  # for a second run, which meets episodes that are shorter than n
LONGEST_NAME = 25  # of a rule. A longer string is a title or a message
MOST_CHOICES = 12  # of a menu or of flags
_LEARNING_WORDS = re.compile(r"(?i)alpha|gamma|epsilon|reward|episode|agent|\bq[\[_]")


class Driver:
    def __init__(self, hooks: Hooks, target: str) -> None:
        """`target` is the file that the user named, or empty for a folder."""
        self.hooks, self.sources, self.target = hooks, hooks.sources, target
        self.runs = hooks.recorder.runs
        self.obstacles: dict[str, str] = {}  # by class: why it could not be called
        self.stepless: set[str] = set()  # classes whose train() returned without a step
        self.modules: dict[str, ModuleType] = {}
        self._attempts = 0

    @property
    def agents(self) -> list[type]:
        """The classes to report on, each once, and without the bases that only share code."""
        classes = [cls for cls in self.hooks.classes if self.sources.is_agent(cls.__name__)]
        found = {(self.sources.file_defining(cls), cls.__name__): cls for cls in classes}
        if any(file == self.target for file, _ in found):
            found = {key: cls for key, cls in found.items() if key[0] == self.target}
        bases = {base.__name__ for cls in found.values() for base in cls.__mro__[1:]}
        return [
            cls for cls in found.values() if cls.__name__ not in bases or reads_named(cls.__name__)
        ]

    def unreached(self) -> list[type]:
        owners = [run.owner for run in self.runs.all if run.writes]
        seen = {(owner.file, owner.name) for owner in owners}
        helping = {name for owner in owners if owner.agent is None for name in owner.names}
        classes = [cls for cls in self.agents if cls.__name__ not in helping]
        return [
            cls for cls in classes if (self.sources.file_defining(cls), cls.__name__) not in seen
        ]

    def run(self, function: str) -> None:
        files = [file for file in self.sources.parts if self._is_related(file)]
        scripts = [file for file in files if self._may_train(file)]
        scripts.sort(key=lambda file: "experiment" not in file.lower())
        if function:
            self._call_named(function, files)
            return
        for file in scripts:
            self._script(file, "")
        for file in files:
            classes = self.sources.nodes(ast.ClassDef, file)
            if any(self.sources.is_agent(node.name) for node in classes):
                self._load(file)
        for file in scripts:
            for choice in self._choices(file):
                if self.unreached() or not self.runs.all:
                    self._script(file, choice)
        for cls in self.unreached():
            if method_of(cls, TRAINERS):
                windows = (USUAL_N, LONG_N) if is_n_step(cls.__name__) else (USUAL_N,)
                for n in windows:
                    self._attempt(partial(self._train, cls, n), "train", cls.__name__)
        for file in scripts:
            self._call_functions(file)
        for cls in self.unreached():
            if cls.__name__ not in self.stepless:  # a loop of ours would hide that theirs is empty
                self._attempt(partial(drive_update, self.hooks, cls), "update", cls.__name__)

    def _is_related(self, file: str) -> bool:
        """Beside a file that was named, only what imports it is run: the rest may be anything."""
        stem = PurePosixPath(self.target).stem
        return not self.target or file == self.target or stem in self.sources.words[file]

    def _may_train(self, file: str) -> bool:
        """A file is run only if it, or a file that it imports, mentions learning or chance."""
        sources = self.sources
        imported = [
            other for other in sources.parts if PurePosixPath(other).stem in sources.words[file]
        ]
        parts = [part for other in (file, *imported) for part in sources.parts[other]]
        has_chance = "random" in sources.words[file] and any(sources.nodes(ast.Subscript, file))
        mentions = any(_LEARNING_WORDS.search(sources.texts[part]) for part in parts)
        return file == self.target or has_chance or mentions

    def _attempt(self, work: Callable[[], object], driver: str, name: str = "") -> None:
        failures = self.hooks.failures
        if failures.is_out_of_time:
            return
        self.runs.driver = driver
        failures.begin(has_own_arguments=driver == "script")
        restart_randomness(self._attempts)
        self._attempts += 1
        try:
            work()
        except CannotCall as unknown:
            self.obstacles.setdefault(name, f"could not tell {unknown}")
        except SystemExit:
            pass
        except BaseException as error:
            failures.note(error)
        self.runs.finish()

    def _load(self, file: str) -> None:
        def load() -> None:
            self.modules[file] = self.sources.load(file)

        if file not in self.modules:
            self._attempt(load, "script")

    def _script(self, file: str, choice: str) -> None:
        def run() -> None:
            arguments = choice.split() if self.sources.words[file] & {"argv", "argparse"} else []
            self.modules[file] = self.sources.execute(file, "__main__", *arguments)

        os.chdir((self.sources.root / file).parent)
        keyboard.choice = choice or "1"
        keyboard.asked = 0
        self._attempt(run, "menu" if choice else "script")

    def _choices(self, file: str) -> list[str]:
        """Returns the flags that a script takes, or the answers that it offers or tests for."""
        choices, words = [], self.sources.words[file]
        for call in self.sources.nodes(ast.Call, file):
            if getattr(call.func, "id", "") == "input":  # as in "1) SARSA 2) Q-learning"
                choices += re.findall(r"\b\d\b", " ".join(_constants(call)))
            if getattr(call.func, "attr", "") in ("add_argument", "add_parser") and call.args:
                name = str(getattr(call.args[0], "value", ""))
                options = {keyword.arg: keyword.value for keyword in call.keywords}
                flag = name if name.startswith("-") else ""
                choices += [f"{flag} {text}" for text in _constants(options.get("choices"))]
                if re.search("train|learn|run", name):
                    choices.append(name)
        if words & {"input", "argv"}:
            for node in self.sources.nodes(ast.AST, file):
                # Nodes are told by name, since Python 3.8 has no MatchValue.
                if type(node).__name__ in ("Compare", "MatchValue", "Dict"):
                    choices += [text for text in _constants(node) if text != "__main__"]
        return list(dict.fromkeys(choices))[:MOST_CHOICES]

    def _train(self, cls: type, n: int) -> None:
        values = settings_for(environment_for(self.hooks, self.sources.file_defining(cls)), n)
        train = method_of(construct(cls, values), TRAINERS)
        if "reward" in roles_of(train):
            return  # it is an update
        named = arguments_for(train, {**values, "n": STEPS})  # here, n counts steps of training
        calls = 1 if "episodes" in roles_of(train) else EPISODES  # some train one episode a call
        for _ in self.hooks.over(range(calls), OUR_LOOP):
            progress = len(self.runs.steps) + self.runs.loops.updates
            train(**named)
            if progress == len(self.runs.steps) + self.runs.loops.updates:
                self.stepless.add(cls.__name__)
                return

    def _call_named(self, function: str, files: list[str]) -> None:
        wanted, _, function = function.rpartition(":")
        for file in self.sources.parts if wanted else files:
            names = [node.name for node in self.sources.nodes(ast.FunctionDef, file)]
            if file.endswith(wanted) and function in names:
                self._call_functions(file, only=function)
                return
        self.obstacles[""] = f"found no function called {function}"

    def _call_functions(self, file: str, only: str = "") -> None:
        """Calls the training functions that the script never calls, or `only` that one."""
        for node in self.sources.nodes(ast.FunctionDef, file):
            words = {getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(node)}
            is_wanted = node.name == only if only else self._is_worth_calling(node, words)
            if not is_wanted:
                continue
            self._load(file)
            function = getattr(self.modules.get(file), node.name, None)
            if callable(function):
                for agent in self._agents_for(function, node, words):
                    self._attempt(partial(self._call, function, file, agent), "function")

    def _is_worth_calling(self, node: Any, words: set[str]) -> bool:
        takes_steps = any(STEP_CALL.search(word) or word == "train" for word in words)
        was_seen = any(node.name in run.owner.names for run in self.runs.all)
        if was_seen or not takes_steps or not has_loop(node):
            return False
        is_a_rule = reads_named(node.name) and not self.agents
        return bool(is_a_rule or self.unreached() or not self.runs.all)

    def _agents_for(self, function: Any, node: Any, words: set[str]) -> list[Any]:
        """Returns what to pass as the agent: each rule's name that it tests for, or each class."""
        if "agent" not in roles_of(function):
            return [None]
        names = [
            text for text in _constants(node) if len(text) < LONGEST_NAME and reads_named(text)
        ]
        # An agent handed to the wrong loop would be blamed for it, so a shared loop must show that
        # it tells them apart, or that it leaves the learning to them.
        meant = reads_named(node.name)
        classes = []
        for cls in self.unreached():
            name = cls.__name__
            is_its_own = meant == reads_named(name) and is_n_step(node.name) == is_n_step(name)
            is_shared = not meant and (words & {name, "train"} or len(self.agents) == 1)
            if is_its_own or is_shared:
                classes.append(cls)
        return [*dict.fromkeys(names), *classes]

    def _call(self, function: Any, file: str, agent: Any) -> None:
        values = settings_for(environment_for(self.hooks, file))
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        takes_instance = "agent" in map(str.lower, parameters)
        if isinstance(agent, type) and takes_instance:
            agent = construct(agent, values)
        if agent:
            values["agent"] = agent
        function(**arguments_for(function, values))


def _constants(node: ast.AST | None) -> list[str]:
    nodes = ast.walk(node) if node else ()
    values = [part.value for part in nodes if isinstance(part, ast.Constant)]
    return [str(value) for value in values if type(value) in (str, int)]
