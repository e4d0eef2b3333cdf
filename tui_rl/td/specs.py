"""Reads agents as typed: `sarsa`, `sarsa:alpha=0.5,epsilon=0.2`, `sarsa:alpha=0.1,0.9`."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from tui_rl.errors import BadInput
from tui_rl.td.agent import SYMBOLS, Agent, find_rule
from tui_rl.text import setting
from tui_rl.world.model import World

MOST_AGENTS = 1000
_SPELLINGS = {symbol: name for name, symbol in SYMBOLS.items()} | {"eps": "epsilon"}


def read_agents(
    specs: Iterable[str], world: World, shared: Mapping[str, Sequence[object]] | None = None
) -> list[Agent]:
    """Every distinct combination. An agent's own settings replace the `shared` ones."""
    agents: dict[str, Agent] = {}
    count = 0
    for spec in specs:
        name, _, own = spec.partition(":")
        base = Agent.at_home(find_rule(name), world)
        lists = {**(shared or {}), **read_settings(own)}
        if (count := count + math.prod(map(len, lists.values()))) > MOST_AGENTS:
            raise BadInput(f"those lists make more than {MOST_AGENTS:,} settings.")
        for values in product(*lists.values()):
            agent = base.changed(dict(zip(lists, values, strict=True)))
            agents.setdefault(agent.spec, agent)
    return list(agents.values())


def read_agent(
    spec: str, world: World, shared: Mapping[str, Sequence[object]] | None = None
) -> Agent:
    first, *others = read_agents([spec], world, shared)
    if others:
        raise BadInput("one run takes one value for each setting. Lists are for race and study.")
    return first


def with_settings(agent: Agent, text: str) -> Agent:
    typed = read_settings(text)
    for name, values in typed.items():
        if len(values) > 1:
            raise BadInput(f"give {name[:40]} one value, with a point for decimals.")
    return agent.changed({name: values[0] for name, values in typed.items()})


def read_settings(text: str) -> dict[str, list[str]]:
    settings: dict[str, list[str]] = {}
    name = None
    for word in re.findall(r"[^\s,;]+", "=".join(part.strip() for part in text.split("="))):
        if "=" in word:
            name, _, word = word.lower().partition("=")
            name = _SPELLINGS.get(name, name)
            if name in settings:
                raise BadInput(f"{name[:40]!r} is set twice.")
        if name is None:
            raise BadInput(f"write settings like alpha=0.5,epsilon=0.2, not {text[:60]!r}.")
        settings.setdefault(name, []).append(word)
    return settings


def labels(agents: Sequence[Agent]) -> list[str]:
    """Short names that tell these agents apart: the rule, and the settings that vary."""
    varying = [
        name
        for name in ("alpha", "gamma", "epsilon")
        if len({getattr(agent, name) for agent in agents}) > 1
    ]
    mixed_ties = len({agent.ties for agent in agents}) > 1
    return [
        " ".join(
            [agent.title]
            + [f"{SYMBOLS[name]} {setting(getattr(agent, name))}" for name in varying]
            + ([f"ties {agent.ties}"] if mixed_ties else [])
        )
        for agent in agents
    ]
