from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet, Value
from django.db.models.fields.json import KeyTextTransform
from django.utils.translation import gettext as _

from evenhand.core.errors import Forbidden, Hidden, NotFound
from evenhand.core.prepared import prepared
from evenhand.core.text import fold
from events.access import Access, Permission
from submissions.models import (
    Image,
    Membership,
    Project,
    ProjectVersion,
    Question,
    Ruling,
    Status,
    Team,
)
from submissions.models.drafts import image_ids
from submissions.models.projects import competing_for
from submissions.models.questions import ANSWER_PREFIX

MAX_SEARCH_WORDS = 10
PICTURE_PASS_LIFE = timedelta(hours=4)


def gallery(
    access: Access, *, q: str = "", track: str = "", tag: str = "", prize: str = ""
) -> QuerySet[Project]:
    """Return the gallery's projects. `q` searches names, taglines, teams and tags."""
    access.require_entries()
    if not (access.event.gallery_is_open or access.manages):
        raise Hidden(_("Entries appear when submissions close."), code="gallery_not_open")
    projects = access.event.projects.in_judging().order_by("pk")
    for word in fold(q).split()[:MAX_SEARCH_WORDS]:
        in_team = Q() if hides_teams(access) else Q(search_team__contains=word)
        projects = projects.filter(Q(search_text__contains=word) | in_team)
    if tag:
        projects = projects.filter(search_text__contains=f"\n{fold(tag)}\n")
    if track:
        projects = projects.filter(track__in=access.event.tracks.filter(external_id=track))
    if prize:
        contest = access.event.prizes.filter(external_id=prize).first()
        projects = projects.filter(competing_for(contest)) if contest else projects.none()
    return projects


def hides_teams(access: Access) -> bool:
    return access.event.hides_teams and not access.manages


def card_columns(access: Access, *columns: str) -> list[Any]:
    """Return the columns, with those about the team left empty under blind judging."""
    hidden = hides_teams(access)
    return [Value("") if hidden and name.startswith("team") else name for name in columns]


def project(access: Access, project_id: str) -> Project:
    access.require(Permission.VIEW)
    for row in _project(access.event.pk, project_id):
        row.event = access.event
        in_gallery = sees_gallery(access) and row.status == Status.SUBMITTED
        if in_gallery or is_member_or_organizer(access, row.team):
            return row
    raise NotFound if access.manages else Hidden


def member_names(team: Team) -> list[str]:
    return [name for _id, name in _members(team.pk) if name]


def is_member_or_organizer(access: Access, team: Team) -> bool:
    """Return whether the viewer may see all that the team has submitted."""
    return access.manages or _is_member(access, team)


def versions(access: Access, project_id: str) -> QuerySet[ProjectVersion]:
    access.require(Permission.ENTER, Permission.MANAGE)
    for row in access.event.projects.filter(external_id=project_id).select_related("team"):
        if is_member_or_organizer(access, row.team):
            return row.versions.all()
    raise NotFound if access.manages else Forbidden


def corrections(project: Project) -> list[ProjectVersion]:
    """Return the versions that organizers made. The caller has settled who may see them."""
    if project.latest.number == 1:
        return []
    return list(project.versions.exclude(correction="").only("number", "correction", "project"))


def answers(
    access: Access, version: ProjectVersion, *, private: bool
) -> list[tuple[Question, object]]:
    if not any(name.startswith(ANSWER_PREFIX) for name in version.details):
        return []
    questions = access.event.questions.filter(Q() if private else Q(public=True))
    given = version.details
    return [(q, q.as_worded_now(given[q.key])) for q in questions if q.key in given]


def numbers(question: Question) -> dict[str, Decimal]:
    """Return each project's latest answer to a number question, by the project's id.

    It takes one query, leaves out those that gave none, and asks nobody's permission.
    """
    answer = KeyTextTransform(question.key, "version__details")
    given = Project.objects.filter(event=question.event_id).values_list("external_id", answer)
    return {project_id: Decimal(text) for project_id, text in given if text is not None}


def rulings_for(access: Access, team: Team) -> QuerySet[Ruling]:
    if not is_member_or_organizer(access, team):
        raise Forbidden
    # A merged copy falls with the project that it was merged into.
    shared = Q(
        kind__in=[Ruling.Kind.DISQUALIFY, Ruling.Kind.WITHDRAW],
        project__in=team.projects.values("duplicate_of"),
    )
    # Merged entries are one. One that was only compared with theirs is still another team's.
    paired = Q(other__team=team) & (Q() if access.sees_entries else ~Q(kind=Ruling.Kind.KEEP))
    rulings = access.event.rulings.filter(Q(project__team=team) | paired | shared)
    return rulings.select_related("project__version")


def issue_picture_pass(access: Access, version: ProjectVersion) -> str:
    """Return what opens the pictures of a version that a judge is shown, if they are not public.

    Only judging knows whom a judge reaches, and a browser sends no badge for a picture.
    """
    is_public = access.event.entries_are_public and access.event.gallery_is_open
    return _signer(access).sign(str(version.pk)) if access.judges and not is_public else ""


def image(access: Access, image_id: str, picture_pass: str = "") -> Image:
    """Return an image, if the viewer may see a draft or version that holds it."""
    access.require(Permission.VIEW)
    for row in access.event.images.filter(external_id=image_id).select_related("team"):
        if _is_member(access, row.team) or any(
            image_id in image_ids(version.content)
            for version in _visible_versions(access, row.team, picture_pass)
        ):
            return row
    raise Hidden


def _visible_versions(access: Access, team: Team, picture_pass: str) -> list[ProjectVersion]:
    versions = ProjectVersion.objects.filter(project__team=team)
    if access.manages:
        return list(versions)
    if sees_gallery(access) or (access.judges and access.sees_entries):
        return [project.latest for project in team.projects.submitted().select_related("version")]
    try:
        shown = _signer(access).unsign(picture_pass, max_age=PICTURE_PASS_LIFE)
    except signing.BadSignature:
        return []
    return list(versions.filter(pk=shown, project__status=Status.SUBMITTED))


def _signer(access: Access) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"pictures:{access.event.chain}", sep=".")


def sees_gallery(access: Access) -> bool:
    return access.sees_entries and access.event.gallery_is_open


def _is_member(access: Access, team: Team) -> bool:
    return access.enters and access.member(Permission.ENTER).pk in dict(_members(team.pk))


@prepared
def _project(event: int, project_id: str) -> QuerySet[Project]:
    projects = Project.objects.filter(event=event, external_id=project_id)
    return projects.select_related("version", "team", "track", "duplicate_of")


@prepared
def _members(team: int) -> QuerySet[Membership, tuple[int, str]]:
    return Membership.objects.filter(team=team).order_by("pk").values_list("person", "person__name")
