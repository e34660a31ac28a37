"""When the next request may start."""

from __future__ import annotations

import math
import threading
import time

_FIRST_PENALTY = 0.1
_MAX_PENALTY = 5.0
_SLOW = 1.0  # seconds; a quicker answer is never a sign of strain
_SLOWER = 3.0  # times the server's usual


class Pace:
    """Spaces the requests of all threads, and spaces them wider while a server is in trouble."""

    def __init__(self, delay: float, seconds: float | None = None) -> None:
        self.delay = delay
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        self._penalty = 0.0
        self._penalised_at = self._last_start = self._paused_until = -math.inf
        self._recent = 0.0
        self._usual = math.inf
        self._turn = threading.Lock()
        self._stopped = threading.Event()

    @property
    def gap(self) -> float:
        """The seconds between two requests, as things stand."""
        strained = self._recent > max(_SLOW, _SLOWER * self._usual)
        return max(self.delay, self._penalty, self._recent if strained else 0.0)

    @property
    def over(self) -> bool:
        """Whether the time for requests has passed."""
        return self._stopped.is_set() or time.monotonic() >= self._deadline

    def stop(self) -> None:
        self._stopped.set()

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(min(seconds, self._deadline - time.monotonic()))

    def take_turn(self) -> bool:
        """Wait until a request may start. False if none may any more."""
        with self._turn:
            while not self.over:
                now = time.monotonic()
                wait = max(self._last_start + self.gap, self._paused_until) - now
                if wait <= 0:
                    self._last_start = now
                    return True
                self.sleep(wait)
        return False

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def note_answer(self, seconds: float) -> None:
        self._penalty = self._penalty * 0.8 if self._penalty > 0.01 else 0.0
        self._recent += (seconds - self._recent) * (0.3 if self._recent else 1.0)
        # The usual time creeps up, so that a server that stays slow is not shunned for ever.
        self._usual = max(0.001, min(self._recent, self._usual * 1.05))

    def note_trouble(self, started: float, severe: bool = True) -> None:
        """Double the gap, once for all the requests that were in flight together."""
        if started >= self._penalised_at:
            self._penalised_at = time.monotonic()
            doubled = max(_FIRST_PENALTY, 2 * max(self._penalty, self.delay))
            most = _MAX_PENALTY if severe else _MAX_PENALTY / 5
            self._penalty = max(self._penalty, min(most, doubled))
