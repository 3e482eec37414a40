import json
from functools import cache

from django.urls import resolve

from evenhand.api.schema import document_as_json


@cache
def document():
    return json.loads(document_as_json())


@cache
def operations():
    """Each operation's route name, method, path template and description."""
    found = []
    for path, methods in document()["paths"].items():
        route = resolve(path.format_map(Ones())).view_name
        found += [(route, method.upper(), path, about) for method, about in methods.items()]
    return found


class Ones(dict):
    def __missing__(self, parameter):
        return "1"


def json_body(operation):
    """The component that describes its JSON body, if it takes one."""
    body = operation.get("requestBody", {}).get("content", {}).get("application/json")
    return body and document()["components"]["schemas"][body["schema"]["$ref"].rpartition("/")[2]]


def schemas_in(part, place=""):
    """Every schema at any depth, with where it is."""
    if isinstance(part, dict):
        if isinstance(part.get("type"), str):
            yield place, part
        for key, inner in part.items():
            if key != "example":
                yield from schemas_in(inner, f"{place}/{key}")
    elif isinstance(part, list):
        for inner in part:
            yield from schemas_in(inner, place)
