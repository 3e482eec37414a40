"""Each module here brings one feature into the isolation tests. It may define:

- `ROUTES`, its rows of the matrix, by full route name
- `SECRETS`, texts and who may read them
- `prepare(world, targets)`, which gives its routes something real to point at
- `grow(world, judge, project)`, which adds rows for one more judge and project
"""

from importlib import import_module
from pkgutil import iter_modules

FEATURES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]


def gathered(name):
    return {key: value for feature in FEATURES for key, value in getattr(feature, name, {}).items()}


def call_each(name, *arguments):
    for feature in FEATURES:
        if hook := getattr(feature, name, None):
            hook(*arguments)
