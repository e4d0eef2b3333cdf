"""Works out a race's result for the screen, with the slow parts in the background."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from tui_rl.runs import jobs, race_result, race_sentences
from tui_rl.runs.other_seeds import RUNS
from tui_rl.runs.race_result import Finish, Result, SeedWinners
from tui_rl.runs.session import Session
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.seed_trials import SeedTrials


class RaceFinish:
    def __init__(
        self, new_task: Callable[[], BackgroundTask[Any]], redraw: Callable[[], None]
    ) -> None:
        self._judging: BackgroundTask[Result] = new_task()
        self._counting: BackgroundTask[SeedWinners] = new_task()
        self._trials = SeedTrials(new_task(), redraw)
        self._question: Hashable = None
        self._finish: Finish | None = None

    def result(self, session: Session) -> Result | None:
        """None unless the race is over and its routes have been judged."""
        question = (session.lanes, race_result.last_episode(session))
        if question != self._question:
            self.stop()
            self._question = question
            self._finish = jobs.finish(race_result.finish_of(session))
        if not self._finish:
            return None
        return self._judging.get(question, partial(race_result.judge, self._finish))

    def sentences(self, result: Result) -> list[str]:
        return [*race_sentences.outcome_sentences(result), *self._about_seeds(result.finish)]

    def stop(self) -> None:
        self._trials.stop()

    def _about_seeds(self, finish: Finish) -> list[str]:
        if not finish.trials:
            return [race_sentences.no_seeds_sentence(finish)]
        spreads = self._trials.get(finish.trials)
        if spreads:
            count = partial(race_result.seed_winners, finish, spreads)
            by_seed = self._counting.get(finish.trials, count)
            if by_seed:
                return race_sentences.seed_sentences(finish, by_seed)
        return [f"Was that luck? Running the race with {RUNS} seeds… {self._trials.progress:.0%}"]
