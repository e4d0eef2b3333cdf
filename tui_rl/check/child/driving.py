"""Gets each agent to train: by its train(), by their experiment, or at last by its update()."""

import ast
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from tui_rl.check.child.calling import CannotCall, arguments_for, construct, roles_of
from tui_rl.check.child.guard import Guard
from tui_rl.check.child.recorder import Recorder
from tui_rl.check.child.stand_ins import keyboard
from tui_rl.check.child.supplies import ASKED_EPISODES, WINDOWS, drive_update, settings
from tui_rl.check.names import is_other_algorithm, rule_named
from tui_rl.check.rules import N_STEP_SARSA
from tui_rl.check.trace import Trace


class Driver:
    def __init__(self, recorder: Recorder, guard: Guard, target: str) -> None:
        """`target` is the file that the user named, or empty for a folder."""
        self.recorder = recorder
        self.guard = guard
        self.sources = recorder.sources
        self.target = target
        self.obstacles: dict[str, str] = {}  # by class: why it could not be called
        self.stepless: set[str] = set()  # classes whose train() returned without a step
        self.modules: dict[str, ModuleType] = {}

    def file_of(self, cls: type) -> str:
        places = (self.sources.place_of(method) for method in vars(cls).values())
        declared = (
            name
            for name in self.sources.trees
            if any(node.name == cls.__name__ for node in self.sources.agent_classes(name))
        )
        return next((place.file for place in places if place), None) or next(declared, "")

    @property
    def classes(self) -> list[type]:
        """To be reported: each once, and without the bases that only share code."""
        found = {(self.file_of(cls), cls.__name__): cls for cls in self.recorder.classes}
        if any(file == self.target for file, _ in found):
            found = {key: cls for key, cls in found.items() if key[0] == self.target}
        bases = {base.__name__ for cls in found.values() for base in cls.__mro__[1:]}
        return [
            cls
            for cls in found.values()
            if cls.__name__ not in bases or rule_named(cls.__name__) is not None
        ]

    def traces_of(self, cls: type) -> list[Trace]:
        sessions = [
            each for each in self.recorder.sessions if type(each.agent).__name__ == cls.__name__
        ]
        return [
            each.trace for each in sessions if self.file_of(type(each.agent)) == self.file_of(cls)
        ]

    def run(self, function: str = "") -> None:
        files = [name for name in self.sources.trees if self._is_related(name)]
        for name in files:
            if self.sources.agent_classes(name):
                self._load(name)
        if function:
            self._call_named(function, files)
            return
        for cls in self._unreached():
            self._train(cls)
        scripts = [name for name in files if self._may_train(name)]
        for name in sorted(scripts, key=lambda name: "experiment" not in name.lower()):
            for choice in ("", *self.sources.menu(name)):
                if self._unreached() or not self.classes:
                    self._script(name, choice)
        for name in scripts:
            self._call_functions(name)
        for cls in self._unreached():
            if not self.traces_of(cls) and cls.__name__ not in self.guard.crashes:
                self._attempt(
                    partial(drive_update, self.recorder, cls, self.file_of(cls)),
                    "update",
                    cls,
                    trusted=False,
                )

    def _unreached(self) -> list[type]:
        def seen(trace: Trace) -> bool:  # a crash under our arguments deserves a try under theirs
            return bool(trace.writes or trace.has_bad_table) and not (
                trace.problem and trace.driver == "train"
            )

        usual = (cls for cls in self.classes if not is_other_algorithm(cls.__name__))
        return [cls for cls in usual if not any(map(seen, self.traces_of(cls)))]

    def _is_related(self, name: str) -> bool:
        """Beside a file that was named, only what imports it is run: the rest may be anything."""
        return (
            not self.target
            or name == self.target
            or PurePosixPath(self.target).stem in self.sources.words(name)
        )

    def _may_train(self, name: str) -> bool:
        words, agents = self.sources.words(name), {cls.__name__ for cls in self.recorder.classes}
        homes = {PurePosixPath(self.file_of(cls)).stem for cls in self.recorder.classes}
        defines_world = any(
            getattr(node, "name", "") == "step"
            for node in self.sources.nodes(ast.FunctionDef, name)
        )
        return (
            name == self.target
            or bool(words & {*agents, *homes, "check_step"})
            or ("step" in words and (not defines_world or not agents))
        )

    def _attempt(
        self, work: Callable[[], object], driver: str, cls: type | None = None, trusted: bool = True
    ) -> None:
        if self.guard.out_of_time and driver != "update":
            return
        self.recorder.driver, returned = driver, False
        self.guard.begin(trusted)
        try:
            work()
            returned = True
        except CannotCall as unknown:
            self.obstacles[cls.__name__ if cls else ""] = f"could not tell {unknown}"
        except BaseException as error:
            self.guard.note(error)
            returned = isinstance(error, SystemExit)
        self.recorder.rest(returned)
        self.recorder.planned = None

    def _load(self, name: str) -> None:
        if name not in self.modules:
            self._attempt(
                lambda: self.modules.update({name: self.sources.load(name)}), self._driver_for(name)
            )

    def _script(self, name: str, choice: str) -> None:
        os.chdir((self.sources.root / name).parent)
        keyboard.choice, keyboard.asked = choice or "1", 0
        arguments = [choice] if choice and "argv" in self.sources.words(name) else []
        run = partial(self.sources.execute, name, "__main__", *arguments)
        self._attempt(run, self._driver_for(name), trusted=not self.sources.menu(name))

    def _driver_for(self, name: str) -> str:
        return "hook" if "check_step" in self.sources.words(name) else "experiment"

    def _train(self, cls: type) -> None:
        def train(n: int | None) -> None:
            values, spare = settings(self.recorder, self.file_of(cls), n)
            agent = construct(cls, values, spare)
            named = arguments_for(agent.train, values, spare | {"n": 20_000})
            counted = "episodes" in roles_of(agent.train)
            self.recorder.planned = values["episodes"] if counted else None
            for _ in range(1 if counted else ASKED_EPISODES):  # some train one episode a call
                steps = self.recorder.steps
                agent.train(**named)
                if self.recorder.steps == steps:
                    self.stepless.add(cls.__name__)
                    break

        if hasattr(cls, "train"):
            for n in WINDOWS if rule_named(cls.__name__) == N_STEP_SARSA else (None,):
                self._attempt(partial(train, n), "train", cls, trusted=False)
            if cls in self._unreached():
                self.recorder.forget(cls)

    def _call_named(self, function: str, files: list[str]) -> None:
        file, _, function = function.rpartition(":")
        for name in self.sources.trees if file else files:
            if name.endswith(file) and any(
                node.name == function for node in self.sources.nodes(ast.FunctionDef, name)
            ):
                self._call_functions(name, only=function)
                return
        self.obstacles[""] = f"found no function called {function}"

    def _call_functions(self, name: str, only: str = "") -> None:
        """For training functions that the script never calls: commented out, or behind a menu."""
        for node in self.sources.trees[name].body:
            if not isinstance(node, ast.FunctionDef):
                continue
            steps = any(
                getattr(each, "attr", "") in ("step", "train")
                or getattr(each, "id", "") == "check_step"
                for each in ast.walk(node)
            )
            recorded = any(
                each.trace.name.split()[0] == node.name
                or (each.frame and each.frame.f_code.co_name == node.name)
                for each in self.recorder.sessions
            )
            wanted = self._unreached() if self.classes else not recorded
            if node.name == only or (not only and steps and wanted):
                self._load(name)
                if function := getattr(self.modules.get(name), node.name, None):
                    for guess in self._guesses(function, node):
                        self._attempt(
                            partial(self._call, function, name, guess),
                            self._driver_for(name),
                            trusted=bool(only),
                        )

    def _guesses(self, function: Any, node: ast.FunctionDef) -> Iterator[Any]:
        """What to pass as the agent: each name that the function tests for, or else each class."""
        if not {"agent", "agent_kind"} & set(roles_of(function)):
            yield None
            return
        texts = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
        yield from dict.fromkeys(
            each
            for each in texts
            if isinstance(each, str) and len(each) < 25 and rule_named(each) is not None
        )
        # An agent handed to the wrong loop would be blamed for it, so a shared loop must show that
        # it tells them apart, or that it leaves the learning to them.
        words = {getattr(each, "id", getattr(each, "attr", "")) for each in ast.walk(node)}
        for cls in self._unreached():
            named = rule_named(node.name)
            if named == rule_named(cls.__name__) or (
                named is None and (cls.__name__ in words or "train" in words)
            ):
                yield cls

    def _call(self, function: Any, near: str, guess: Any) -> None:
        values, spare = settings(self.recorder, near)
        spare |= {role: values.pop(role) for role in ("alpha", "gamma", "epsilon")}
        agent = guess
        if isinstance(guess, type) and "agent" in roles_of(function):
            agent = construct(guess, values | spare, spare)
        if guess:
            values |= {"agent": agent, "agent_kind": guess}
        function(**arguments_for(function, values, spare))
