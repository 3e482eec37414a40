"""Gives a worker's freed memory back to the system."""

import ctypes
import gc
import platform

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8
LONG_WORK_SECONDS = 0.5  # Anything shorter leaves too little to be worth releasing.

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def limit_malloc() -> None:
    """Stop glibc from keeping, for each thread, the most memory that it has ever used."""
    if _glibc:
        _glibc.mallopt(M_MMAP_THRESHOLD, 2**17)
        _glibc.mallopt(M_ARENA_MAX, 1)


def release_memory() -> None:
    """Free what long work has left. A response is in a cycle, so it outlives its sending."""
    gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)
