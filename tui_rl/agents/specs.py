"""Reads agents as typed: `sarsa`, `sarsa:alpha=0.5,epsilon=0.2`, `sarsa:alpha=0.1,0.9`."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from tui_rl.agents.agent import Agent, setting_named
from tui_rl.agents.registry import ALGORITHMS, find_algorithm
from tui_rl.errors import BadInput
from tui_rl.td.settings import SETTINGS
from tui_rl.world.model import World

MOST_AGENTS = 1000
Lists = Mapping[str, Sequence[object]]


def read_agents(
    specs: Iterable[str], world: World, shared: Lists | None = None, strict: bool = True
) -> list[Agent]:
    """Returns every distinct combination. An agent's own settings replace the `shared` ones.

    An agent must read all its own settings, and some agent must read each shared one. Unless
    `strict`, the others are left out.
    """
    shared = {setting_named(name): values for name, values in (shared or {}).items()}
    agents: list[Agent] = []
    for spec in specs:
        name, _, typed = spec.partition(":")
        base = Agent.with_world_defaults(find_algorithm(name), world)
        own = read_settings(typed)
        lists = {**shared, **own}
        combination_count = math.prod(len(values) for values in lists.values())
        if len(agents) + combination_count > MOST_AGENTS:
            raise BadInput(f"those lists make more than {MOST_AGENTS:,} settings.")
        combinations = [
            base.changed(dict(zip(lists, values, strict=True)), strict=False)
            for values in product(*lists.values())
        ]
        if strict:
            for setting in own:
                _require_used(setting, combinations)
        agents += combinations
    if strict:
        for setting in shared:
            _require_used(setting, agents)
    return list(dict.fromkeys(agents))


def _require_used(name: str, agents: Sequence[Agent]) -> None:
    if agents and all(agent.why_unused(name) for agent in agents):
        message = f"{agents[0].why_unused(name)}."
        readers = [algorithm.name for algorithm in ALGORITHMS if name in algorithm.settings]
        if readers:
            message += f" It is for {', '.join(readers)}."
        raise BadInput(message)


def read_agent(spec: str, world: World, shared: Lists | None = None) -> Agent:
    first, *others = read_agents([spec], world, shared)
    if others:
        raise BadInput("one run takes one value for each setting. Lists are for race and study.")
    return first


def with_settings(agent: Agent, text: str) -> Agent:
    typed = read_settings(text)
    for name, values in typed.items():
        if len(values) > 1:
            raise BadInput(f"give {name} one value, with a point for decimals.")
    changed = agent.changed({name: values[0] for name, values in typed.items()}, strict=False)
    for name, (value,) in typed.items():
        # A prompt begins with the current settings, and one of those may no longer be needed.
        if name not in agent.used or SETTINGS[name].read(name, value) != agent.values[name]:
            _require_used(name, [changed])
    return changed


def read_settings(text: str) -> dict[str, list[str]]:
    """Returns each setting's values. A word with no `=` is one more value of the last one."""
    settings: dict[str, list[str]] = {}
    name = None
    without_spaces_round_equals = "=".join(part.strip() for part in text.split("="))
    for word in re.findall(r"[^\s,;]+", without_spaces_round_equals):
        if "=" in word:
            typed, _, word = word.lower().partition("=")
            name = setting_named(typed)
            if name in settings:
                raise BadInput(f"{name!r} is set twice.")
        if name is None:
            raise BadInput(f"write settings like alpha=0.5,epsilon=0.2, not {text[:60]!r}.")
        settings.setdefault(name, []).append(word)
    return settings


def shared_settings(agents: Sequence[Agent]) -> dict[str, str]:
    """The notable settings on which all the agents that read them agree, as they are written."""
    found = {}
    for name in SETTINGS:
        values = {agent.written(name) for agent in agents if name in agent.used}
        if len(values) == 1 and any(name in agent.notable for agent in agents):
            found[name] = values.pop()
    return found


def labels(agents: Sequence[Agent], world: World) -> list[str]:
    """Short names that tell these agents apart: the algorithm, and the settings that vary."""
    shared = shared_settings(agents)

    def label(agent: Agent) -> str:
        words = [agent.title_in(world)]
        for name in agent.notable:
            if name not in shared and not agent.algorithm.title_shows(name):
                words.append(f"{SETTINGS[name].symbol} {agent.written(name)}")
        return " ".join(words)

    return [label(agent) for agent in agents]
