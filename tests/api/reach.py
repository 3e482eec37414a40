"""Reads the code to find the services that a view can call."""

import dis
import inspect
from functools import cache, partial

from audit.actions import Action

PACKAGES = {"audit", "evenhand", "events", "judging", "submissions", "voting"}


def services_called_by(*views):
    """Not those that they call in turn: a service is no way in to its own parts."""
    seen, waiting, services = set(), list(code_in(views)), set()
    while waiting:
        if is_service(thing := waiting.pop()):
            services.add(f"{thing.__module__}:{thing.__qualname__}")
        elif thing not in seen:
            seen.add(thing)
            waiting += mentioned_by(thing)
    return services


@cache
def is_service(thing):
    """A function among an app's services, or any other that writes to the audit log."""
    if not (inspect.isfunction(thing) and is_ours(thing)):
        return False
    package, *modules = thing.__globals__["__name__"].split(".")
    return package != "audit" and ("services" in modules or records(thing))


def records(function):
    loaded = values_loaded(function.__code__, function.__globals__)
    return any(type(value) is Action for value in loaded)


@cache
def mentioned_by(thing):
    if inspect.isclass(thing):
        return list(code_in([*thing.__bases__, *vars(thing).values()]))
    enclosed = inspect.getclosurevars(thing).nonlocals
    if not is_ours(thing):  # Another package's decorator, or its `as_view`.
        return list(code_in(enclosed.values()))
    return list(code_in(values_loaded(thing.__code__, thing.__globals__ | enclosed)))


def values_loaded(code, names):
    value = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            yield (value := names.get(step.argval))
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and value is not None:
            yield (value := inspect.getattr_static(value, step.argval, None))
        else:
            value = None
    for inner in filter(inspect.iscode, code.co_consts):
        yield from values_loaded(inner, names)


def code_in(values):
    """The functions and classes that these values can run."""
    for value in values:
        kind = type(value)  # `isinstance` would wake lazy objects.
        if kind is dict:
            yield from code_in(value.values())
        elif kind in (list, tuple):
            yield from code_in(value)
        elif kind is partial:
            yield from code_in([value.func, *value.args])
        elif kind.__name__ == "method":
            yield from code_in([value.__func__, value.__self__])
        elif kind.__name__ == "function":
            yield value
        elif is_ours(found := value if issubclass(kind, type) else kind):
            yield found


def is_ours(thing):
    module = thing.__globals__["__name__"] if inspect.isfunction(thing) else thing.__module__
    return module.partition(".")[0] in PACKAGES
