"""How much to send to the terminal, so that nothing waits in the link ahead of a key."""

import math
from collections import deque

SLOWEST = 40_000  # bytes a second
STALL = 0.04  # seconds for which the link takes nothing
BURST = 0.04  # seconds' worth that may be sent at once
EVIDENCE = 1.5  # seconds within which three stalls mean a slow link; a fast one has one at times
RECOVERY = 12  # seconds after a halving at which the rate is back where it was
SETTLING = 0.5  # seconds after a halving in which the rate is not halved again


class Pacer:
    """Halves the rate of output when the link proves slow.

    The rate then rises again: slowly up to the rate that failed, and fast after that.
    """

    def __init__(self, now: float) -> None:
        self._safe_rate = math.inf
        self._slowed_at = -math.inf
        self._stalls = deque([-math.inf] * 3, maxlen=3)  # when each began
        self._recent = 0.0  # bytes sent in about the last second
        self._credit = 0.0  # bytes that may be sent
        self._checked_at = now
        self._sent_at = now

    def allowance(self, now: float, is_full: bool) -> float:
        """How many bytes of a moving picture may be sent now."""
        elapsed = now - self._checked_at
        self._checked_at = now
        self._recent *= math.exp(-elapsed)
        rate = self._safe_rate * (1 + ((now - self._slowed_at) / RECOVERY) ** 3)
        if not is_full:
            self._credit = min(self._credit + rate * max(elapsed, 1e-6), rate * BURST)
            return self._credit
        is_new_stall = now - self._sent_at > STALL and self._sent_at != self._stalls[-1]
        if is_new_stall:
            self._note_stall(now, rate)
        self._credit = 0
        return 0

    def _note_stall(self, now: float, rate: float) -> None:
        self._stalls.append(self._sent_at)
        is_at_limit = rate < 2 * self._recent
        stalls_often = now - self._stalls[0] < EVIDENCE
        if (is_at_limit or stalls_often) and now - self._slowed_at > SETTLING:
            self._safe_rate = max(SLOWEST, min(rate, self._recent) / 2)
            self._slowed_at = now

    def sent(self, now: float, size: int) -> None:
        self._credit -= size
        self._recent += size
        self._sent_at = now
