import json
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from evenhand.core import caches
from evenhand.core.caches import MemoryCache, memoize, size_of


def test_a_cache_keeps_what_fits_in_its_bytes_and_a_larger_value_alone():
    computed = []

    @memoize(megabytes=1)
    def text(kilobytes):
        computed.append(kilobytes)
        return "x" * 1000 * kilobytes

    for kilobytes in [400, 401, 400, 402, 400, 401, 2000, 2000, 400]:
        text(kilobytes)
    assert computed == [400, 401, 402, 401, 2000, 400]


def test_the_estimate_of_a_size_is_near_what_was_allocated():
    rows = json.dumps([{"id": f"p{n}", "marks": [n / 7] * 5} for n in range(5000)])
    tracemalloc.start()
    value = SimpleNamespace(rows=json.loads(rows), draws=np.zeros((100, 1000)).T)
    value.itself = value
    allocated = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size_of(value) == pytest.approx(allocated, rel=0.1)


def test_the_backend_is_shared_between_threads_and_its_entries_expire(monkeypatch):
    one, other = MemoryCache("", {}), MemoryCache("", {})
    one.set("brief", "a", 60)
    assert one.get_or_set("lasting", lambda: "b", None) == "b"
    assert other.get_many(["brief", "lasting", "absent"]) == {"brief": "a", "lasting": "b"}
    later = caches.time() + 61
    monkeypatch.setattr(caches, "time", lambda: later)
    assert other.get_many(["brief", "lasting"]) == {"lasting": "b"}
