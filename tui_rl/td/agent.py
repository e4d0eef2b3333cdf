"""An agent as users describe it: a rule and its settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tui_rl.errors import unknown
from tui_rl.td.rules import N_STEP_SARSA, RULES
from tui_rl.td.state import NEVER, Settings
from tui_rl.text import setting, slug
from tui_rl.values import LOOKAHEAD, SHARE
from tui_rl.world.model import World

RANGES = {"alpha": SHARE, "gamma": SHARE, "epsilon": SHARE, "n": LOOKAHEAD}
SYMBOLS = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "n": "n"}
TIES = ("random", "first")
_NICKNAMES = {"q": "qlearning", "expected": "expectedsarsa", "nstep": "nstepsarsa"}


def find_rule(name: str) -> int:
    wanted = _NICKNAMES.get(slug(name), slug(name))
    for rule, about in RULES.items():
        if slug(about.name) == wanted:
            return rule
    raise unknown("agent", name, (about.name for about in RULES.values()))


@dataclass(frozen=True)
class Agent:
    rule: int
    alpha: float
    gamma: float
    epsilon: float
    n: float = 5  # only n-step SARSA reads it
    ties: str = "random"

    @classmethod
    def at_home(cls, rule: int, world: World) -> "Agent":
        """With the world's default settings."""
        return cls(rule, world.defaults.alpha, world.defaults.gamma, world.defaults.epsilon)

    def moved(self, old: World, new: World) -> "Agent":
        """For another world: settings that were the old world's defaults become the new one's."""
        names = [n for n in SYMBOLS if getattr(self, n) == getattr(old.defaults, n, None)]
        return self.changed({name: getattr(new.defaults, name) for name in names})

    def changed(self, settings: Mapping[str, object]) -> "Agent":
        """With these settings, as text or numbers, checked. None leaves a setting as it is."""
        checked: dict[str, Any] = {}
        for name, given in settings.items():
            if name not in (*RANGES, "ties"):
                raise unknown("setting", name, (*RANGES, "ties"))
            if given is None:
                continue
            if name in RANGES:
                checked[name] = RANGES[name].read(name, given)
            elif str(given).lower() in TIES:
                checked[name] = str(given).lower()
            else:
                raise unknown("way to break ties", str(given), TIES)
        return replace(self, **checked)

    @property
    def name(self) -> str:
        return RULES[self.rule].name

    @property
    def title(self) -> str:
        if self.rule != N_STEP_SARSA:
            return RULES[self.rule].title
        return "Monte Carlo" if self.n == math.inf else f"{int(self.n)}-step SARSA"

    @property
    def settings(self) -> dict[str, float]:
        """The numbers that this rule reads."""
        names = [name for name in RANGES if name != "n" or self.rule == N_STEP_SARSA]
        return {name: getattr(self, name) for name in names}

    @property
    def spec(self) -> str:
        """As the command line takes it: sarsa:alpha=0.1,gamma=1,epsilon=0.1"""
        parts = [f"{name}={setting(value)}" for name, value in self.settings.items()]
        return f"{self.name}:{','.join(parts)}" + (",ties=first" if self.ties == "first" else "")

    @cached_property
    def for_loop(self) -> Settings:
        alpha, gamma, epsilon = map(float, (self.alpha, self.gamma, self.epsilon))
        n = int(min(self.n, NEVER))
        return Settings(self.rule, alpha, gamma, epsilon, n, self.ties == "random")
