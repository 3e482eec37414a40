"""Settings for every installation. docs/operating.md lists the variables that are read here."""

from evenhand.settings.accounts import *
from evenhand.settings.api import *
from evenhand.settings.application import *
from evenhand.settings.installation import *
