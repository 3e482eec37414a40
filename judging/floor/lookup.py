"""Finds the project that a person means by a table, an id or a title."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from judging.floor.models import bare_label


class ProjectLookup:
    def __init__(self, titles: Mapping[str, str], *kinds: Iterable[tuple[str, str]]) -> None:
        """Index each kind of (name, project id) pairs. An earlier kind takes precedence."""
        self._titles = titles
        self._projects: dict[str, set[str]] = {}
        for kind in reversed(kinds):
            found = defaultdict(set)
            for name, project in kind:
                found[_plain(name)].add(project)
            self._projects |= found
        self._projects.pop("", None)

    def unambiguous(self, project: str, *names: str) -> str:
        """Return the first of these names that means only this project, or else its id."""
        return next((n for n in names if self._projects.get(_plain(n)) == {project}), project)

    def project(self, name: str) -> str:
        matches = sorted(self._projects.get(_plain(name), ()))
        if len(matches) == 1:
            return matches[0]
        titles = [self._titles[project] for project in matches]
        if not matches:
            problem = _("No project here goes by %(name)s.")
        elif len(set(map(_plain, titles))) == len(titles):
            problem = _("%(name)s could be any of %(titles)s. Give its title.")
        else:
            problem = _("%(name)s could be more than one project. Give its id: %(ids)s.")
        names = {"name": quoted(name), "titles": listed(titles), "ids": listed(matches)}
        raise Invalid({NON_FIELD_ERRORS: [problem % names]})


def _plain(name: str) -> str:
    return fold(bare_label(name))
