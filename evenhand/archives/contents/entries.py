from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.archives.shapes import conforms_to
from evenhand.archives.table import ArchiveTable, Rows, by_role, event_of
from evenhand.core.tabular.reader import quoted
from events.models import Event, Role
from submissions.content import LINKS
from submissions.models import (
    Content,
    Draft,
    Image,
    Membership,
    Project,
    ProjectVersion,
    Question,
    Ruling,
    Team,
)
from submissions.models.drafts import image_ids

CONTENT = dict[str, str | bool | list[str]]
LONGEST_TEXT = 50_000
FIELD_SHAPES: dict[str, object] = {
    **dict.fromkeys([*ProjectVersion.COLUMNS, "track", *LINKS], str),
    **dict.fromkeys(["tags", "prizes", "images"], list[str]),
}


def check_content(content: Content, team: Team, rows: Rows) -> Iterator[str]:
    """Today's form is no guide: its questions and choices may have changed since."""
    problems: list[str] = []
    for name, value in content.items():
        question = name.startswith("answers.") and rows[Question].get(name.partition(".")[2])
        shape = FIELD_SHAPES.get(name, str | bool if question else None)
        if not shape or not conforms_to(shape)(value):
            problems.append(_("%s is no field of an entry, or of another kind.") % quoted(name))
        elif name in LINKS or (question and question.kind == Question.Kind.URL):
            # No stricter than the form and every importer, or one link would strand an event.
            if not str(value).lower().startswith(("http://", "https://")):
                problems.append(_("%s is not an http or https address.") % quoted(name))
        elif isinstance(value, str) and len(value) > LONGEST_TEXT:
            problems.append(_("%s is too long.") % quoted(name))
    yield from problems
    for image in [] if problems else image_ids(content):
        if image not in rows[Image] or rows[Image][image].team is not team:
            yield _("Its team has no image %s.") % quoted(image)


def check_draft(draft: Draft, rows: Rows) -> Iterator[str]:
    return check_content(draft.content, draft.team, rows)


def check_version(version: ProjectVersion, rows: Rows) -> Iterator[str]:
    yield from check_content(version.content, version.project.team, rows)
    again = ProjectVersion.of(
        version.content, event=event_of(rows), number=version.number, at=version.created_at
    )
    if (again.receipt, again.details) != (version.receipt, version.details):
        yield _("It does not match its receipt.")


def check_project(project: Project, rows: Rows) -> Iterator[str]:
    if not project.version or project.version.project is not project:
        yield _("Its latest version is not one of its own.")
    if project.duplicate_of and project.duplicate_of.duplicate_of:
        yield _("It is a copy of a copy.")


def submitted_images(event: Event) -> Q:
    """Those that only a draft holds are as private as the draft."""
    versions = ProjectVersion.objects.filter(project__team__in=event.images.values("team"))
    shown = versions.values_list("thumbnail", "details__images")
    used = {image for thumbnail, images in shown for image in [thumbnail, *(images or [])]}
    unused = set(event.images.values_list("external_id", flat=True)) - used
    return ~Q(external_id__in=unused)


TABLES = [
    ArchiveTable("questions", Question, "name help kind choices required public"),
    ArchiveTable("teams", Team, "name invitation_number extended_until extension_reason"),
    ArchiveTable(
        "memberships",
        Membership,
        "team person is_captain imported",
        within="team__event",
        check=by_role("person", Role.PARTICIPANT),
    ),
    ArchiveTable("images", Image, "team source_hash width height", for_organizers=submitted_images),
    ArchiveTable(
        "drafts",
        Draft,
        "team content revision is_submitted saved_at warned_at",
        within="team__event",
        left_out={"editors": "It names pages that are open on this installation."},
        shapes={"content": CONTENT},
        for_organizers=lambda event: Q(pk=None),
        check=check_draft,
    ),
    ArchiveTable(
        "projects",
        Project,
        "team track status version duplicate_of submitted_at search_text search_team",
        check=check_project,
    ),
    ArchiveTable(
        "project_prizes", Project.prizes.through, "project prize", within="project__event"
    ),
    ArchiveTable(
        "project_versions",
        ProjectVersion,
        "project number created_at title summary thumbnail description details receipt",
        within="project__event",
        shapes={"details": CONTENT},
        check=check_version,
    ),
    ArchiveTable("rulings", Ruling, "project kind other reason created_at"),
]
