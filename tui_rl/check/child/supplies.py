"""What their agent is given when we call it ourselves: an environment, settings, even a loop."""

import ast
import importlib
from typing import Any, NoReturn

from tui_rl.check.child import environments
from tui_rl.check.child.calling import CannotCall, arguments_for, construct, roles_of
from tui_rl.check.child.recorder import GAMMA, Recorder
from tui_rl.check.names import CHOOSERS, UPDATERS, rule_named
from tui_rl.check.rules import N_STEP_SARSA

ASKED_EPISODES = 300
WINDOWS = (4, 25)  # the long one meets episodes that are shorter than n
_GYMNASIUM = {"gym", "gymnasium"}
Values = dict[str, Any]  # by role


def settings(recorder: Recorder, near: str, n: int | None = None) -> tuple[Values, Values]:
    """Those that replace defaults, and spares. They differ, so that one used for another shows."""
    environment = _environment(recorder, near)
    states, actions = environments.size_of(environment) or (144, 4)
    values = {
        "env": environment,
        "n_states": states,
        "n_actions": actions,
        "episodes": max(ASKED_EPISODES, recorder.episodes),
        "alpha": 0.05 if n == WINDOWS[1] else 0.3,
        "gamma": GAMMA,
        "epsilon": 0.15,
    }
    spare = {"seed": 0, "n": WINDOWS[0], "repetitions": 1, "env_class": type(environment)}
    return values | ({"n": n} if n else {}), spare


def _environment(recorder: Recorder, near: str) -> Any:
    """Of the kind that the file `near` expects: their own copy of ShortCut, if they have one."""
    sources = recorder.sources
    if not sources.words(near) & {*_GYMNASIUM, "observation_space"}:
        for name in sources.trees:
            if any(_is_shortcut(node.name) for node in sources.nodes(ast.ClassDef, name)):
                sources.load(name)
        for cls in recorder.environments:
            if _is_shortcut(cls.__name__):
                return cls()
        if not any(sources.words(name) & _GYMNASIUM for name in sources.trees):
            return importlib.import_module("ShortCutEnvironment").ShortcutEnvironment()
    return importlib.import_module("gymnasium").make("CliffWalking-v1")


def _is_shortcut(name: str) -> bool:
    return name.lower() == "shortcutenvironment"


def drive_update(recorder: Recorder, cls: type, near: str) -> NoReturn:
    """The last resort. The recorder ends it when it has seen enough."""
    values, spare = settings(recorder, near)
    agent, environment = construct(cls, values, spare), values["env"]
    choose, update = (
        next((getattr(agent, name) for name in names if hasattr(agent, name)), None)
        for names in (CHOOSERS, UPDATERS)
    )
    if not choose or not update or rule_named(cls.__name__) == N_STEP_SARSA:
        raise CannotCall("how to feed its update without its own loop")
    if "next_state" not in roles_of(update):
        raise CannotCall("how its update() learns of the next state")
    while True:
        state = environments.state_of(environment, environment.reset())
        action, over = choose(**arguments_for(choose, {"state": state}, values)), False
        while not over:
            reward, next_state, done, cut = environments.outcome_of(
                environment, environment.step(action)
            )
            next_action = choose(**arguments_for(choose, {"state": next_state}, values))
            step = {"state": state, "action": action, "reward": reward, "done": done}
            update(
                **arguments_for(
                    update,
                    step | {"next_state": next_state, "next_action": next_action},
                    values,
                )
            )
            state, action, over = next_state, next_action, done or cut
