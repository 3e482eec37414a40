"""What the fuzzing tests share. FUZZ_SCALE and FUZZ_SEED make a longer or another run."""

import os
import traceback
from contextlib import contextmanager
from random import Random

from django.db import transaction

from events.cache import clear_caches

SCALE = float(os.environ.get("FUZZ_SCALE", 1))
TEXTS = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\r\n",
        "x" * 3000,
        "a b c",
        "a " * 1500,
        "-",
        "%s{0}",
        "../..",
        "//[",
        "😀\u202e",
    ),
    *("-1", "0", "1.5", "²", "٣", "nan", "inf", "1e999", str(2**31), "9" * 30, "9" * 5000),
    *("[" * 50_000, "[]", "null", '{"title": [1]}', '{"a": 1e999}', '"\\ud800"', '{"\\u0000": 1}'),
    *("0001-01-01T00:00+14:00", "9999-12-31T23:59-14:00", "0001-01-01T00:00", "2027-03-28T02:30"),
]


def chance():
    return Random(int(os.environ.get("FUZZ_SEED", 0)))


def some(cases, count):
    cases = list(cases)
    return chance().sample(cases, min(len(cases), round(count * SCALE)))


class Crashes(dict):
    """The first input that raised at each place, so that one run names them all."""

    @contextmanager
    def undoing(self, case, *, unless=()):
        try:
            with transaction.atomic():
                yield
                transaction.set_rollback(True)
        except unless:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            place = f"{own.filename}:{own.lineno} {type(error).__name__}"
            self.setdefault(place, f"{error!s:.150} from {case!r:.400}")
        clear_caches()

    def __str__(self):
        return "\n".join(f"{place}: {story}" for place, story in self.items())
