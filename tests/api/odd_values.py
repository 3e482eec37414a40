"""Values that random generation seldom or never finds, put in each place of a sound request."""

from tests.api.document import json_body

TEXTS = ["", "a\0", "x" * 3000, "9" * 30, "nan", "0001-01-01T00:00+14:00", "9999-12-31T23:59-14:00"]
VALUES = [*TEXTS, "\ud800", None, -1, 10**12, 10**30, 1e308, [None], ["\0"], {"\0": "\ud800"}]


def spoilt_requests(sound, about):
    for parameter in about.get("parameters", []):
        if parameter["in"] == "query":
            for text in TEXTS:
                yield sound | {"query": sound.get("query", {}) | {parameter["name"]: text}}
    if shape := json_body(about):
        for body in spoilt(sound["body"]):
            yield sound | {"body": body}
        for name in sorted(shape["properties"].keys() - sound["body"].keys()):
            for value in VALUES:
                yield sound | {"body": sound["body"] | {name: value}}


def spoilt(value):
    yield from VALUES
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from (value | {name: odd} for odd in spoilt(inner))
        yield from (value | {name: 1} for name in ["\0", "\ud800"])
    elif isinstance(value, list) and value:
        yield from ([odd, *value[1:]] for odd in spoilt(value[0]))
        yield value * 2
