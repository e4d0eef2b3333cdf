"""How much to send to the terminal, so that nothing waits in the link ahead of a key."""

import math
from collections import deque

SLOWEST = 40_000  # bytes a second
STALL = 0.04  # seconds for which the link takes nothing
BURST = 0.04  # seconds' worth that may be sent at once
EVIDENCE = 1.5  # seconds within which three stalls mean a slow link; a fast one has one at times


class Pacer:
    """When the link proves slow, output is halved. It then creeps up again: slowly near the rate
    that failed, and fast after that."""

    def __init__(self, now: float) -> None:
        self._safe_rate, self._slowed_at = math.inf, -math.inf
        self._stalls = deque([-math.inf] * 3, maxlen=3)  # when each began
        self._recent = 0.0  # bytes sent in about the last second
        self._credit, self._checked_at, self._sent_at = 0.0, now, now

    def allowance(self, now: float, is_full: bool) -> float:
        """How many bytes of a moving picture may be sent now."""
        elapsed, self._checked_at = now - self._checked_at, now
        self._recent *= math.exp(-elapsed)
        rate = self._safe_rate * (1 + ((now - self._slowed_at) / 12) ** 3)
        if not is_full:
            self._credit = min(self._credit + rate * max(elapsed, 1e-6), rate * BURST)
            return self._credit
        if now - self._sent_at > STALL and self._sent_at != self._stalls[-1]:
            self._stalls.append(self._sent_at)
            is_at_limit = rate < 2 * self._recent
            if (is_at_limit or now - self._stalls[0] < EVIDENCE) and now - self._slowed_at > 0.5:
                self._safe_rate, self._slowed_at = max(SLOWEST, min(rate, self._recent) / 2), now
        self._credit = 0
        return 0

    def sent(self, now: float, size: int) -> None:
        self._credit, self._recent, self._sent_at = self._credit - size, self._recent + size, now
