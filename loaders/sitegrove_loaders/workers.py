"""What the processes that parse pages, or do a batch's sites, are set up with."""

import gc
import signal


def become_worker() -> None:
    """Leave Ctrl-C to the parent, and seldom look for cycles: a site makes hardly any."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
