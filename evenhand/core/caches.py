"""Caches in a process's own memory. They are bounded in bytes, since entries differ so in size.

Values are shared rather than copied, so whoever reads one must not change it.
"""

import sys
from collections.abc import Callable, Collection
from itertools import islice
from math import inf
from threading import Condition, Lock
from time import time
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.utils.translation import get_language

Function = TypeVar("Function", bound=Callable[..., Any])

SAMPLE = 16
ENTRY_BYTES = 500  # Its key, and the cache's own records of it.


def sized_cache(*, megabytes: int) -> LRUCache[Any, Any]:
    """Return a cache that drops what was used least lately. A larger value is kept, but alone."""
    limit = megabytes * 2**20
    return LRUCache(limit, lambda value: min(ENTRY_BYTES + size_of(value), limit))


def memoize(*, megabytes: int, key: Any = hashkey) -> Callable[[Function], Function]:
    """Cache a function. Threads that ask for the same value wait for the first to compute it."""
    decorator = cached(sized_cache(megabytes=megabytes), key, condition=Condition())
    return cast(Callable[[Function], Function], decorator)


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Estimate the bytes that a value holds, from a sample of each long collection."""
    seen = set() if seen is None else seen
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    parts: Collection[Any]
    if isinstance(value, dict):
        parts = value.values()
    elif isinstance(value, list | tuple | set | frozenset):
        parts = value
    else:
        parts = getattr(value, "__dict__", {}).values()
    sample = list(islice(parts, 0, None, len(parts) // SAMPLE if len(parts) > 4 * SAMPLE else 1))
    inner = sum(size_of(part, seen) for part in sample) * len(parts) // max(len(sample), 1)
    return max(sys.getsizeof(value), getattr(value, "nbytes", 0)) + inner


class MemoryCache(BaseCache):
    """A backend like Django's LocMemCache, which can only count its entries.

    It holds rendered text, so each language has entries of its own.
    """

    # Django makes a backend for each thread.
    entries, lock = sized_cache(megabytes=16), Lock()

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        with self.lock:
            value, expiry = self.entries.get((get_language(), key), (default, inf))
        return value if time() < expiry else default

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        with self.lock:
            self.entries[get_language(), key] = value, self.get_backend_timeout(timeout) or inf

    add = set  # type: ignore[assignment]  # Equal keys have equal values.

    def clear(self) -> None:
        with self.lock:
            self.entries.clear()
