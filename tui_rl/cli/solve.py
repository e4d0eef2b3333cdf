"""`tui-rl solve`: a world's exact values."""

import json
from argparse import Namespace
from itertools import product
from typing import Any

from rich.table import Table

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import DEFAULT
from tui_rl.cli.options import world_of
from tui_rl.cli.output import console, progress_bar
from tui_rl.text import fixed, plural, setting
from tui_rl.world import solver
from tui_rl.world.model import World
from tui_rl.world.routes import route_from


def solve(arguments: Namespace) -> None:
    world = world_of(arguments)
    agent = Agent.with_world_defaults(DEFAULT, world).changed(
        {"gamma": arguments.gamma, "epsilon": arguments.epsilon}
    )
    gamma, epsilon = agent.settings.gamma, agent.settings.epsilon
    stages: list[list[dict[str, Any]]] = []
    with progress_bar("Solving") as progress:
        for _, stage in world.stages:
            stages.append([])
            for start in world.starts:
                stages[-1].append(_figures(stage, gamma, epsilon, start))
                progress(sum(map(len, stages)) / len(world.starts) / len(world.stages))
    if not arguments.json:
        _print(world, gamma, epsilon, stages)
        return
    changes = [
        {"after": stage.after, "starts": rows}
        for stage, rows in zip(world.stages[1:], stages[1:], strict=True)
    ]
    settings = {"gamma": gamma, "epsilon": epsilon, "max_steps": world.max_steps}
    print(json.dumps(settings | {"starts": stages[0], "changes": changes}))


def _figures(world: World, gamma: float, epsilon: float, start: int) -> dict[str, Any]:
    row: dict[str, Any] = {"state": start}
    for name, exploring in (("optimal", 0.0), ("epsilon_greedy", epsilon)):
        solution = solver.solve_finite(world, gamma, exploring, start)
        row[name] = float(solution.values[start])
        row[f"{name}_sum_of_rewards"] = solver.sum_of_rewards(
            world, solution.policy, exploring, start
        )
        row[f"{name}_path"] = route_from(world, solution.policy, start).verdict
    return row


def _print(world: World, gamma: float, epsilon: float, stages: list[list[dict[str, Any]]]) -> None:
    table = Table("start", "policy", box=None, header_style="dim")
    for heading in ("value", "sum of rewards", "greedy path"):
        table.add_column(heading, justify="right")
    policies = {"optimal": "optimal", "epsilon_greedy": f"best with ε {setting(epsilon)}"}
    if world.action_count == 1:
        policies = {"optimal": "the only one"}
    for (after, _), rows in zip(world.stages, stages, strict=True):
        when = f", after step {after:,}" if after else ""
        for row, (name, policy) in product(rows, policies.items()):
            table.add_row(
                world.label(row["state"]) + when,
                policy,
                fixed(row[name], 6),
                fixed(row[f"{name}_sum_of_rewards"], 6),
                row[f"{name}_path"],
            )
    console().print(f"Exact figures for {world.caption}\n")
    console().print(table)
    console().print(
        f"\nThe value is what learning heads for: the return discounted by γ {setting(gamma)}, "
        "with no step cap. The sum of rewards is what an episode earns on average, as in a study: "
        f"it is not discounted, and it is cut off after {plural(world.max_steps, 'step')}, as the "
        "path is.",
        style="dim",
    )
