"""A badge's token, and the access that it gives: one judge's work in one event."""

from urllib.parse import urlencode

from django.conf import settings
from django.core import signing
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from evenhand.core.prepared import prepared
from events.access import Access, Permission
from events.models import Role
from judging.floor.models import Badge


def token_of(badge: Badge) -> str:
    return signing.Signer(salt=f"badge:{badge.event.uid}", sep=".").sign(badge.external_id)


def badge_path(badge: Badge) -> str:
    """Return the badge's link within the site. Its token follows the #, which is never sent."""
    return f"{reverse('floor')}#{urlencode({'event': badge.event.slug, 'badge': token_of(badge)})}"


def badge_url(badge: Badge) -> str:
    return settings.BASE_URL + badge_path(badge)


def access_by_badge(slug: str, token: str) -> Access | None:
    """Return a valid badge's access. It has no user, so it opens no account's pages."""
    for badge in _badges(slug, token.partition(".")[0]):
        judge, event = badge.judge, badge.event
        switched_off = judge.user and not judge.user.may_sign_in
        allowed = badge.is_valid and not switched_off and (settings.DEMO or not event.is_demo)
        if constant_time_compare(token, token_of(badge)) and allowed:
            judge.event = event
            return Access(
                event, f"person:{judge.external_id}", frozenset({Permission.JUDGE}), None, judge
            )
    return None


@prepared
def _badges(slug: str, badge_id: str) -> QuerySet[Badge]:
    badges = Badge.objects.filter(event__slug=slug, external_id=badge_id, judge__role=Role.JUDGE)
    return badges.select_related("event", "judge__user")
