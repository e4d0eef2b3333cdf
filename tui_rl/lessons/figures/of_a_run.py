"""Figures about one agent's run, at the moment that the scene shows."""

from tui_rl.errors import BadInput
from tui_rl.lessons.figures.reading import Reading, index_of
from tui_rl.runs import race
from tui_rl.runs.moment import Returns
from tui_rl.studies.measures import RMS_ERROR
from tui_rl.world.routes import prospects, routes


def cell(reading: Reading, row: float, column: float) -> int:
    return reading.cell(row, column)


def q(reading: Reading, agent: float, row: float, column: float, action: float) -> float:
    index = index_of("action", action, reading.world.action_count, first=0)
    return float(reading.moment(agent).q[reading.cell(row, column), index])


def v(reading: Reading, agent: float, row: float, column: float) -> float:
    """The highest of the state's values."""
    return float(reading.moment(agent).values_at(reading.cell(row, column)).max())


def mean_q(reading: Reading, agent: float, row: float, column: float) -> float:
    return float(reading.moment(agent).values_at(reading.cell(row, column)).mean())


def greedy(reading: Reading, agent: float, row: float, column: float) -> int:
    return int(reading.moment(agent).policy[reading.cell(row, column)])


def chance(reading: Reading, agent: float, row: float, column: float, action: float) -> float:
    """The chance that the agent's policy chooses the action there."""
    chances = reading.moment(agent).chances_at(reading.cell(row, column))
    return float(chances[index_of("action", action, len(chances), first=0)])


def epsilon_now(reading: Reading, agent: float) -> float:
    """The agent's ε, as far as it has decayed."""
    return reading.moment(agent).epsilon


def learned(reading: Reading, agent: float) -> int:
    """How many values differ from the one that they started with."""
    moment = reading.moment(agent)
    has_acted = moment.visits.sum(axis=1) > 0
    values = moment.q[reading.world.transitions.available & has_acted[:, None]]
    return int((values != moment.agent.settings.initial).sum())


def visited(reading: Reading, agent: float) -> int:
    """In how many states the agent has taken an action."""
    return int(reading.moment(agent).visits.any(axis=1).sum())


def path(reading: Reading, agent: float, start: float) -> float:
    """The mean length of the greedy path."""
    moment = reading.moment(agent)
    found = prospects(moment.world, moment.policy[None], 1.0)
    return float(found.steps[0, reading.start(start)])


def crosses(reading: Reading, agent: float, start: float, row: float, column: float) -> bool:
    moment = reading.moment(agent)
    route = routes(moment.world, moment.policy)[reading.start(start)]
    return reading.cell(row, column) in route.cells


def value(reading: Reading, agent: float) -> float:
    """The exact value of the greedy policy."""
    moment = reading.moment(agent)
    return race.qualities(moment.world, moment.policy[None], moment.agent.gamma)[0].value


def earned(reading: Reading, agent: float) -> float:
    return reading.moment(agent).returns.mean


def falls(reading: Reading, agent: float) -> int:
    return reading.moment(agent).falls


def length(reading: Reading, agent: float) -> int:
    """The steps of the latest episode to have ended."""
    return int(_finished(reading, agent).latest["steps"][-1])


def error(reading: Reading, agent: float) -> float:
    """The RMS error after the latest episode, as the run's chart shows it."""
    returns = _finished(reading, agent)
    if returns.measure != RMS_ERROR:
        raise BadInput("this figure needs a world whose measure is rms-error.")
    return float(returns.latest["measured"][-1])


def _finished(reading: Reading, agent: float) -> Returns:
    returns = reading.moment(agent).returns
    if not returns.count:
        raise BadInput("this figure is about an episode that has ended, and the scene has none.")
    return returns


FIGURES = (
    cell,
    q,
    v,
    mean_q,
    greedy,
    chance,
    epsilon_now,
    learned,
    visited,
    path,
    crosses,
    value,
    earned,
    falls,
    length,
    error,
)
