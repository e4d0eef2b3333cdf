"""`tui-rl solve`: a world's exact values."""

import json
from argparse import Namespace
from collections.abc import Callable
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
from tui_rl.world.routes import verdicts_from

Rows = list[dict[str, Any]]  # one for each start, with the keys of the JSON


def solve(arguments: Namespace) -> None:
    world = world_of(arguments)
    agent = Agent.with_world_defaults(DEFAULT, world).changed(
        {"gamma": arguments.gamma, "epsilon": arguments.epsilon}
    )
    gamma = agent.settings.gamma
    epsilon = agent.settings.epsilon
    solved = 0
    total = 2 * len(world.starts) * len(world.stages)  # each start is solved with and without ε
    with progress_bar("Solving") as progress:

        def on_solved(start_count: int) -> None:
            nonlocal solved
            solved += start_count
            progress(solved / total)

        stages = [_figures(stage.world, gamma, epsilon, on_solved) for stage in world.stages]
    if arguments.json:
        _print_json(world, gamma, epsilon, stages)
    else:
        _print_table(world, gamma, epsilon, stages)


def _figures(world: World, gamma: float, epsilon: float, on_solved: Callable[[int], None]) -> Rows:
    """Solves one stage of a world. `on_solved` is told how many more starts have been solved."""
    rows: dict[int, dict[str, Any]] = {start: {"state": start} for start in world.starts}
    for name, exploring in (("optimal", 0.0), ("epsilon_greedy", epsilon)):
        for policy, starts, values, sums in solver.solve_starts(world, gamma, exploring):
            paths = verdicts_from(world, policy, starts)
            for start, value, total, path in zip(starts, values, sums, paths, strict=True):
                rows[start] |= {name: value, f"{name}_sum_of_rewards": total, f"{name}_path": path}
            on_solved(len(starts))
    return list(rows.values())


def _print_json(world: World, gamma: float, epsilon: float, stages: list[Rows]) -> None:
    changes = [
        {"after": stage.after, "starts": rows}
        for stage, rows in zip(world.stages[1:], stages[1:], strict=True)
    ]
    settings = {"gamma": gamma, "epsilon": epsilon, "max_steps": world.max_steps}
    print(json.dumps(settings | {"starts": stages[0], "changes": changes}))


def _print_table(world: World, gamma: float, epsilon: float, stages: list[Rows]) -> None:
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
