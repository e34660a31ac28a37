"""How a command's process manages its memory. The library leaves that to its caller."""

import ctypes
import gc
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def tune_memory() -> None:
    # A run makes millions of small objects and hardly a cycle.
    gc.set_threshold(200_000, 50, 100)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc would keep freed arrays of up to 32 MiB, a quarter of a large site's peak.
        mallopt(_M_MMAP_THRESHOLD, 2 << 20)
        mallopt(_M_TRIM_THRESHOLD, 16 << 20)
