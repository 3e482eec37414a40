"""Which entries' private files a judge opens: those whose page they could open now."""

from datetime import timedelta

from django.core import signing

from evenhand.core.errors import Forbidden
from events.access import Access
from judging.floor.badges import access_by_badge, token_of
from judging.floor.models import Badge
from judging.floor.selectors import offered_entry, phone_rounds
from judging.meeting.selectors import is_discussed
from judging.selectors.reviews import own_reviews
from submissions.models import Project

PASS_LIFE = timedelta(hours=4)


def issue_file_pass(access: Access, project: Project) -> str:
    """Return what stands in for a badge in a link to the project's files, as no link sends one."""
    badge = None if access.user else Badge.objects.filter(judge=access.person).first()
    return _signer(project).sign(badge.external_id) if badge else ""


def judges_project(access: Access, project: Project, file_pass: str) -> bool:
    if access.judges and (
        own_reviews(access).filter(project=project).exists()
        or _was_sent_to(access, project)
        or is_discussed(access, project)
    ):
        return True
    try:
        badge_id = _signer(project).unsign(file_pass, max_age=PASS_LIFE)
    except signing.BadSignature:
        return False
    badge = access.event.badges.filter(external_id=badge_id).first()
    holder = access_by_badge(access.event.slug, token_of(badge)) if badge else None
    return holder is not None and _was_sent_to(holder, project)


def _was_sent_to(access: Access, project: Project) -> bool:
    for round in phone_rounds(access):
        try:
            offered_entry(access, round, project.external_id)
        except Forbidden:
            continue
        return True
    return False


def _signer(project: Project) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"files:{project.pk}", sep=".")
