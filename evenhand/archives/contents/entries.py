from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.archives.table import ArchiveTable, Rows, event_of, has_role
from evenhand.core.tabular.reader import quoted
from evenhand.core.typed_json import is_valid
from events.models import Event, Role
from submissions.fields import (
    FILE,
    LINK,
    MAX_TEXT_LENGTH,
    NUMBER,
    NUMBER_PATTERN,
    PROJECT_FIELDS,
    QUESTION_KINDS,
    FieldKind,
)
from submissions.models import (
    Attachment,
    Content,
    Draft,
    EarlierText,
    Image,
    Membership,
    Project,
    ProjectVersion,
    Question,
    Ruling,
    Team,
)
from submissions.models.attachments import SHA256
from submissions.models.drafts import image_ids
from submissions.models.questions import ANSWER_PREFIX
from submissions.selectors.attachments import hashes_in

CONTENT = dict[str, str | bool | list[str]]


def check_content(content: Content, team: Team, rows: Rows) -> Iterator[str]:
    """Check each value by its kind alone, as the form's choices may have changed since."""
    problems: list[str] = []
    for name, value in content.items():
        kind = _kind_of(name, rows)
        if not kind or not is_valid(value, kind.value_type):
            problems.append(_("%s is no field of an entry, or of another kind.") % quoted(name))
        elif kind == LINK:
            # No stricter than the form and every importer, or one link would strand an event.
            if not value.lower().startswith(("http://", "https://")):
                problems.append(_("%s is not an http or https address.") % quoted(name))
        elif kind == NUMBER and not NUMBER_PATTERN.fullmatch(value):
            problems.append(_("%s is not a number.") % quoted(name))
        elif kind == FILE and not SHA256.match(value):
            problems.append(_("%s is not a file's SHA-256.") % quoted(name))
        elif isinstance(value, str) and len(value) > MAX_TEXT_LENGTH:
            problems.append(_("%s is too long.") % quoted(name))
    yield from problems
    for image in [] if problems else image_ids(content):
        if image not in rows[Image] or rows[Image][image].team is not team:
            yield _("Its team has no image %s.") % quoted(image)


def _kind_of(name: str, rows: Rows) -> FieldKind | None:
    if name.startswith(ANSWER_PREFIX):
        question = rows[Question].get(name.removeprefix(ANSWER_PREFIX))
        return QUESTION_KINDS[question.kind] if question else None
    return PROJECT_FIELDS[name].kind if name in PROJECT_FIELDS else None


def check_draft(draft: Draft, rows: Rows) -> Iterator[str]:
    return check_content(draft.content, draft.team, rows)


def check_version(version: ProjectVersion, rows: Rows) -> Iterator[str]:
    yield from check_content(version.content, version.project.team, rows)
    rebuilt = ProjectVersion.of(
        version.content, event=event_of(rows), number=version.number, at=version.created_at
    )
    if (rebuilt.receipt, rebuilt.details) != (version.receipt, version.details):
        yield _("It does not match its receipt.")


def check_project(project: Project, rows: Rows) -> Iterator[str]:
    if not project.version or project.version.project is not project:
        yield _("Its latest version is not one of its own.")
    if project.duplicate_of and project.duplicate_of.duplicate_of:
        yield _("It is a copy of a copy.")


def submitted_images(event: Event) -> Q:
    """Filter out the images that only a draft holds, which are as private as the draft."""
    versions = ProjectVersion.objects.filter(project__team__in=event.images.values("team"))
    shown = versions.values_list("thumbnail", "details__images")
    used = {image for thumbnail, images in shown for image in [thumbnail, *(images or [])]}
    unused = set(event.images.values_list("external_id", flat=True)) - used
    return ~Q(external_id__in=unused)


def submitted_attachments(event: Event) -> Q:
    """Filter out the files that only a draft holds."""
    versions = ProjectVersion.objects.filter(project__team__in=event.attachments.values("team"))
    shown = versions.values_list("project__team", "details")
    used = {(team, sha256) for team, details in shown for sha256 in hashes_in(details)}
    rows = event.attachments.values_list("pk", "team", "sha256")
    return ~Q(pk__in=[pk for pk, team, sha256 in rows if (team, sha256) not in used])


TABLES = [
    ArchiveTable(
        "questions",
        Question,
        "name help kind choices reworded minimum maximum max_megabytes pdf_only required public",
        json_types={"reworded": dict[str, str]},
    ),
    ArchiveTable(
        "teams",
        Team,
        "name invitation_number extended_until extension_reason",
        left_out={"left_by": "It is a way back in, on this installation."},
    ),
    ArchiveTable(
        "memberships",
        Membership,
        "team person is_captain imported",
        check=has_role("person", Role.PARTICIPANT),
    ),
    ArchiveTable(
        "images",
        Image,
        "team source_hash width height",
        for_organizers=submitted_images,
        left_out={"is_pending": "Only resized pictures leave."},
    ),
    ArchiveTable(
        "attachments", Attachment, "team sha256 name size", for_organizers=submitted_attachments
    ),
    ArchiveTable(
        "drafts",
        Draft,
        "team content revision is_submitted saved_at warned_at",
        left_out={"editors": "It names pages that are open on this installation."},
        json_types={"content": CONTENT},
        for_organizers=lambda event: Q(pk=None),
        check=check_draft,
    ),
    ArchiveTable(
        "earlier_texts",
        EarlierText,
        "team field text replaced_at",
        for_organizers=lambda event: Q(pk=None),
    ),
    ArchiveTable(
        "projects",
        Project,
        "team track status version duplicate_of submitted_at search_text search_team",
        check=check_project,
    ),
    ArchiveTable("project_prizes", Project.prizes.through, "project prize"),
    ArchiveTable(
        "project_versions",
        ProjectVersion,
        "project number created_at title summary thumbnail description details receipt correction",
        json_types={"details": CONTENT},
        check=check_version,
    ),
    ArchiveTable("rulings", Ruling, "project kind other reason created_at"),
]
