"""An agent: an algorithm and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tui_rl.errors import BadInput, unknown
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.settings import NO_SOFTMAX, ONE_OVER_N, SETTINGS, Settings
from tui_rl.world.model import World

_USUAL = dict(zip(SETTINGS, Settings(), strict=True))
_FROM_WORLD = ("alpha", "gamma", "epsilon", "initial")
_ALWAYS_SHOWN = ("alpha", "gamma", "epsilon")
_SPELLINGS = {setting.symbol.replace(" ", "_"): name for name, setting in SETTINGS.items()}
_SPELLINGS |= {"eps": "epsilon", "lambda_": "lambda"}


def setting_named(typed: str) -> str:
    name = typed.lower().replace("-", "_")
    name = _SPELLINGS.get(name, name)
    if name not in SETTINGS:
        raise unknown("setting", typed, SETTINGS)
    return name


@dataclass(frozen=True)
class Agent:
    """A setting that the agent does not use has its usual value, so like agents are equal."""

    algorithm: Algorithm
    settings: Settings

    @classmethod
    def with_world_defaults(cls, algorithm: Algorithm, world: World) -> "Agent":
        defaults = {name: getattr(world.defaults, name) for name in _FROM_WORLD}
        return cls(algorithm, Settings(**defaults))

    def __getattr__(self, name: str) -> Any:
        """`agent.alpha`, `agent.ties` and so on: a number, or a word where users type one."""
        name = name.rstrip("_")
        if name not in SETTINGS:
            raise AttributeError(name)
        return SETTINGS[name].shown(self.values[name])

    @property
    def name(self) -> str:
        return self.algorithm.name

    @property
    def values(self) -> dict[str, float]:
        """Every setting, by the name that users type."""
        return dict(zip(SETTINGS, self.settings, strict=True))

    @property
    def used(self) -> dict[str, float]:
        """The settings that it reads."""
        return {name: value for name, value in self.values.items() if not self.why_unused(name)}

    @property
    def notable(self) -> dict[str, float]:
        """The settings worth showing: α, γ, ε, the algorithm's own, and any that were changed."""
        return {
            name: value
            for name, value in self.used.items()
            if name in _ALWAYS_SHOWN
            or (name in self.algorithm.settings and SETTINGS[name].numbers)
            or value != _USUAL[name]
        }

    def why_unused(self, name: str) -> str:
        """Says why the agent does not read that setting, or returns "" if it does."""
        if not SETTINGS[name].for_all and name not in self.algorithm.settings:
            return f"{self.name} has no setting {name}"
        if name.startswith("epsilon") and self.settings.temperature != NO_SOFTMAX:
            return f"a temperature replaces ε-greedy with softmax, so {name} would do nothing"
        if name.startswith("alpha_") and self.settings.alpha == ONE_OVER_N:
            return f"alpha=1/n already falls by itself, so {name} would do nothing"
        return ""

    def changed(self, settings: Mapping[str, object], strict: bool = True) -> "Agent":
        """Applies these settings, which are text or numbers. None leaves a setting as it is.

        A setting that it would not read is refused or, unless `strict`, left out.
        """
        given = {
            setting_named(name): value for name, value in settings.items() if value is not None
        }
        values = self.values
        for name, value in given.items():
            values[name] = SETTINGS[name].read(name, value)
        agent = replace(self, settings=Settings(*values.values()))
        if strict:
            for name in given:
                if reason := agent.why_unused(name):
                    raise BadInput(f"{reason}.")
        return agent._with_unused_reset()

    def with_algorithm(self, algorithm: Algorithm) -> "Agent":
        return replace(self, algorithm=algorithm)._with_unused_reset()

    def moved(self, old: World, new: World) -> "Agent":
        """Settings that were the old world's defaults become the new world's defaults."""
        kept = [name for name in _FROM_WORLD if self.values[name] == getattr(old.defaults, name)]
        return self.changed({name: getattr(new.defaults, name) for name in kept}, strict=False)

    def needs_restart_for(self, other: "Agent") -> str:
        """Says why a run cannot go on with the other's settings, or returns "" if it can."""
        if other.algorithm is not self.algorithm:
            return "a run keeps its algorithm"
        if other.settings.initial != self.settings.initial:
            return "initial only counts at the beginning of a run"
        if other.settings.alpha == ONE_OVER_N and self.settings.alpha != ONE_OVER_N:
            return "alpha=1/n counts updates from the beginning of a run"
        return ""

    def title_in(self, world: World) -> str:
        """With one action Q is V, and some algorithms go by other names."""
        title = self.algorithm.title
        if world.action_count == 1 and self.algorithm.state_value_title:
            title = self.algorithm.state_value_title
        written = {name: self.written(name).replace("inf", "∞") for name in self.algorithm.settings}
        return title.format(**written)

    def written(self, name: str) -> str:
        return SETTINGS[name].written(self.values[name])

    @property
    def spec(self) -> str:
        """As the command line takes it: sarsa:alpha=0.1,gamma=1,epsilon=0.1"""
        return self._spec(list(self.notable))

    def spec_in(self, world: World) -> str:
        """Returns `spec`, with whatever it takes to override that world's defaults."""
        names = list(self.notable)
        if world.defaults.initial:
            names.append("initial")
        return self._spec([name for name in SETTINGS if name in names])

    def _spec(self, names: list[str]) -> str:
        return f"{self.name}:" + ",".join(f"{name}={self.written(name)}" for name in names)

    def _with_unused_reset(self) -> "Agent":
        values = _USUAL | self.used
        return replace(self, settings=Settings(*values.values()))
