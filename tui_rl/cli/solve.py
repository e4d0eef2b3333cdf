"""`tui-rl solve`: a world's exact values."""

import json
from argparse import Namespace

from rich.table import Table

from tui_rl.cli.options import world_of
from tui_rl.cli.output import console, progress_bar
from tui_rl.td.agent import Agent
from tui_rl.td.rules import SARSA
from tui_rl.text import fixed, setting
from tui_rl.world import solver
from tui_rl.world.model import World
from tui_rl.world.routes import route_from


def solve(arguments: Namespace) -> None:
    world = world_of(arguments)
    agent = Agent.at_home(SARSA, world).changed(
        {"gamma": arguments.gamma, "epsilon": arguments.epsilon}
    )
    rows = []
    with progress_bar("Solving") as progress:
        for start in world.starts:
            rows.append(_figures(world, agent, start))
            progress(len(rows) / len(world.starts))
    if arguments.json:
        print(json.dumps({"gamma": agent.gamma, "epsilon": agent.epsilon, "starts": rows}))
        return
    table = Table(box=None, header_style="dim")
    for heading in ("start", "optimal", "path", f"best with ε {setting(agent.epsilon)}", "path"):
        table.add_column(heading, justify="right")
    for start, (_, *figures) in zip(world.starts, map(dict.values, rows), strict=True):
        cells = (fixed(each, 6) if isinstance(each, float) else str(each) for each in figures)
        table.add_row(world.label(start), *cells)
    console().print(f"Exact expected return in {world.caption}, γ {setting(agent.gamma)}\n")
    console().print(table)


def _figures(world: World, agent: Agent, start: int) -> dict[str, object]:
    row: dict[str, object] = {"state": start}
    for name, epsilon in (("optimal", 0.0), ("epsilon_greedy", agent.epsilon)):
        solution = solver.solve_finite(world, agent.gamma, epsilon, start)
        row[name] = float(solution.values[start])
        row[f"{name}_path"] = route_from(world, solution.policy, start).verdict
    return row
