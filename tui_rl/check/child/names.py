"""What learners call things.

A name is used for three things only: to notice a call that may be a step of an environment, to fill
in arguments when we call their code ourselves, and to tell which rule was meant.
"""

from __future__ import annotations

import re
from functools import lru_cache

# What a target reads at its last state.
ACTION, MAX, EXPECTATION = "action", "max", "expectation"

STEP_CALL = re.compile(
    r"step|move|(take|do|apply|perform|execute)_?action|^act$|transition|feedback", re.I
)
RESET_CALL = re.compile(r"reset|restart|env_start", re.I)
STATE_METHODS = ("state", "current_state", "get_state")
DONE_METHODS = ("done", "game_over", "is_done")
# Methods of an agent, as `plain` spells them, the likeliest first.
CHOOSERS = (
    *("selectaction", "chooseaction", "getaction", "pickaction", "act", "policy", "choose"),
    *("epsilongreedy", "sampleaction"),
)
UPDATERS = ("update", "learn", "updateq", "updateqtable", "updateqvalue", "observe", "step")
TRAINERS = ("train", "fit", "run", "learn", "solve", "runepisode", "trainepisode")

_COUNT = "(n|nr|num|number|numberof|no|amount|total)"
_NEXT = "(next|new|nxt|following|successor)"
_ROLES = {
    "n_actions": rf"{_COUNT}(of)?act(ion)?s?|actions?(size|count|spacesize|dim|n|num)|na",
    "n_states": rf"{_COUNT}(of)?(state|ob)s?|(states?|obs)(size|count|spacesize|dim|n|num)|ns",
    "actions": r"(possible|legal|valid|available)?actions|action(list|set)",
    "action_space": r"actionspace",
    "observation_space": r"(observation|state)space",
    "episodes": rf"({_COUNT}|max|train)?(of)?episodes|{_COUNT}(ep|eps|episode)|episodecount",
    "repetitions": rf"{_COUNT}?(of)?(rep|repetition|repeat|run|trial)s|{_COUNT}(rep|repetition)",
    "max_steps": r"max(episode)?(steps|len|length)(perepisode)?",
    "alpha": r"alph?a|alfa|lr|learn(ing)?rate|stepsize|α",
    "gamma": r"gamma|discount(factor|rate)?|rewarddecay|γ",
    "epsilon": r"eps(ilon)?|explor(e|ation)(rate|prob)?|ε",
    "lambda": r"lam(b|bd|bda|da)?|lmbda|tracedecay",
    "n": r"n|nsteps?|steps|stepn|numsteps|td|tdn|nvalue|nval|lookahead|(n)?planning(steps)?",
    "seed": r"(random)?seed",
    "env": r"env(ironment)?|world",
    "agent": r"agent(type|name|kind|class|cls)?|method|algo(rithm)?",
    "next_state": rf"{_NEXT}(s|state|obs)|(s|state|obs)({_NEXT}|prime|p|2|1)",
    "next_action": rf"{_NEXT}(a|act|action)|(a|action)({_NEXT}|prime|p|2|1)",
    "state": r"(current|cur|curr|old|prev|previous)?(s|state|obs|observation)",
    "action": r"(current|cur|curr|old|prev|previous)?(a|act|action)",
    "reward": r"r|rew|reward",
    "done": r"(is)?(done|terminal|terminated|finished)",
    "truncated": r"truncated",
}
# The name of one of these says nothing about what its target should read.
_OTHER_ALGORITHMS = (
    r"tree|sigma|importance|differential|speedy|rlearn|soft|retrace|"
    r"trueonline|minimax|delayed|hysteretic|weighted|maxmin|compar|versus"
)


def plain(name: str) -> str:
    """Returns the name in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", name.lower())


@lru_cache(maxsize=None)
def role_of(name: str) -> str:
    """Returns what a variable of this name probably holds, such as "alpha", or else ""."""
    if name in ("a_", "action_"):  # a trailing underscore stands for a prime
        return "next_action"
    if name in ("s_", "state_", "observation_"):
        return "next_state"
    for role, pattern in _ROLES.items():
        if re.fullmatch(pattern, plain(name)):
            return role
    return ""


def reads_named(name: str) -> set[str]:
    """Returns what the targets read in the rules that a name mentions, if it mentions any."""
    text, found = plain(name), set()
    text, expected = re.subn(r"(expected|expect|exp|ev|^e)(sarsa)|expected", " ", text)
    if expected:
        found.add(EXPECTATION)
    if re.search(r"qlearn|sarsamax|watkins|dynaq", text):
        found.add(MAX)
    if re.search(r"sarsa(?!max)", text):
        found.add(ACTION)
    return found


def is_n_step(name: str) -> bool:
    return re.search("nstep|multistep", plain(name)) is not None


def is_other_algorithm(name: str) -> bool:
    return re.search(_OTHER_ALGORITHMS, plain(name)) is not None
