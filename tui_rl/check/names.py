"""What students call things. Names only say where to look: verdicts rest on behaviour."""

import re
from functools import lru_cache

from tui_rl.check.rules import EXPECTED_SARSA, N_STEP_SARSA, Q_LEARNING, SARSA
from tui_rl.text import slug

CHOOSERS = ("select_action", "choose_action", "get_action", "pick_action", "act", "policy")
UPDATERS = ("update", "update_q", "learn")
TRAINERS = ("train", "fit", "run")

_COUNT, _NEXT = "(n|nr|num|number|numberof|no|amount|total)", "(next|new|nxt|following|successor)"
_ROLES = {
    "n_actions": rf"{_COUNT}(of)?act(ion)?s?|actions?(size|count|spacesize|dim|n)|na",
    "n_states": rf"{_COUNT}(of)?(state|ob)s?|(states?|obs)(size|count|spacesize|dim|n)|ns",
    "episodes": rf"({_COUNT}|max|train)?(of)?episodes|{_COUNT}(ep|eps|episode)|episodecount",
    "repetitions": rf"{_COUNT}?(of)?(rep|repetition|repeat|run|trial)s|{_COUNT}(rep|repetition)",
    "alpha": r"alph?a|alfa|lr|learn(ing)?rate|stepsize|α",
    "gamma": r"gamma|discount(factor|rate)?|γ",
    "epsilon": r"eps(ilon)?|explor(e|ation)(rate|prob)?|ε|current(eps|epsilon)",
    "n": r"n|nsteps?|steps|stepn|numsteps|td|tdn|nvalue|nval|lookahead",
    "seed": r"(random)?seed",
    "env": r"env(ironment)?|world",
    "env_class": r"env(ironment)?(class|cls|type|factory|fn)",
    "agent": r"agent",
    "agent_kind": r"agents?(class|cls|type|name|kind|str)|algo(rithm)?|method|mode|kind|policy",
    "next_state": rf"{_NEXT}(s|state|obs)|(s|state|obs)({_NEXT}|prime|p|2|1)",
    "next_action": rf"{_NEXT}(a|act|action)|(a|action)({_NEXT}|prime|p|2|1)",
    "state": r"(current|cur|curr|old|prev|previous)?(s|state|obs)",
    "action": r"(current|cur|curr|old|prev|previous)?(a|act|action)",
    "reward": r"r|rew|reward",
    "done": r"(is)?(done|terminal|terminated|finished)",
}


@lru_cache(maxsize=4096)
def role_of(name: str) -> str:
    if name in ("s_", "a_", "state_", "action_"):
        return "next_state" if name[0] == "s" else "next_action"
    return next((role for role, form in _ROLES.items() if re.fullmatch(form, slug(name))), "")


def rule_named(name: str) -> int | None:
    for pattern, rule in (
        (r"expect|^ex?p?sarsa|expsarsa", EXPECTED_SARSA),
        (r"nstep|multistep|^nsarsa|sarsan(agent)?$|montecarlo", N_STEP_SARSA),
        (r"sarsa", SARSA),
        (r"qlearn|^q(agent)?$|^ql(agent)?$", Q_LEARNING),
    ):
        if re.search(pattern, slug(name)):
            return rule
    return None


def is_other_algorithm(name: str) -> bool:
    """One whose updates should not look like those of the four rules."""
    others = (
        r"double|dyna(?!mic)|lambda|dqn|deep|sweep|bandit|ucb|treebackup|(nstep|multistep)(q|exp)"
    )
    return re.search(others, slug(name)) is not None
