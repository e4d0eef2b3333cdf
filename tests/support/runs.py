"""Short ways to make runs and read them."""

import numpy as np

from tui_rl.agents.specs import read_agent
from tui_rl.runs import other_seeds, race_result, race_sentences
from tui_rl.runs.jobs import finish
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.td.log import Log
from tui_rl.world.catalogue import load_world

AGENTS = ["sarsa", "q-learning", "expected-sarsa", "n-step-sarsa"]


def world_of(world, **options):
    return load_world(world, **options) if isinstance(world, str) else world


def simulate(agent="sarsa", world="shortcut", seed=0, forks=(), **options):
    world = world_of(world, **options)
    return Simulation(world, read_agent(agent, world), seed, forks)


def session_of(*agents, world="shortcut", seed=0, episodes=None, **more):
    world = world_of(world)
    entrants = [read_agent(agent, world) for agent in agents or ["sarsa"]]
    return Session.of(world, entrants, seed, episodes or world.defaults.episodes, **more)


def read_log(run, until, after=0):
    """The step rows and the update rows."""
    logs = [log for log in run.logs(after, until) if isinstance(log, Log)]
    return np.concatenate([log.steps for log in logs]), np.concatenate(
        [log.updates for log in logs]
    )


def moment_at(run, step):
    return finish(run.moment(step))


def fingerprint(moment):
    """Everything that a pane could draw, as plain comparable values."""
    record = moment.record
    return (
        moment.step,
        moment.agent,
        moment.position,
        moment.q.tobytes(),
        moment.visits.tobytes(),
        moment.returns.buckets.tolist(),
        moment.returns.latest.tolist(),
        repr(moment.trail),
        record and (record.updates.tolist(), record.window[["state", "action", "reward"]].tolist()),
    )


def result_sentences(session, with_seeds=True):
    """A race's whole result as its screen puts it together, or nothing if the race is not over."""
    ending = finish(race_result.finish_of(session))
    if not ending:
        return []
    sentences = race_sentences.outcome_sentences(race_result.judge(ending))
    if not with_seeds:
        return sentences
    if not ending.trials:
        return [*sentences, race_sentences.no_seeds_sentence(ending)]
    spreads = [other_seeds.try_seeds(trial) for trial in ending.trials]
    by_seed = race_result.seed_winners(ending, spreads)
    return [*sentences, *race_sentences.seed_sentences(ending, by_seed)]
