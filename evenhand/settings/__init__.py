"""Settings for every installation. docs/operating.md lists the variables that are read here."""

from evenhand.settings.accounts import *  # noqa: F403
from evenhand.settings.api import *  # noqa: F403
from evenhand.settings.application import *  # noqa: F403
from evenhand.settings.installation import *  # noqa: F403
