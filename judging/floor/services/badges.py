from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.tabular.reader import listed
from events.access import Access, Permission
from events.selectors import person
from judging.floor import actions
from judging.floor.models import Badge
from judging.floor.selectors import badge_of, judges_with_badges

USUAL_DAYS, MOST_DAYS = 3, 90


def issue_badges(access: Access, *, judges: Collection[str] = (), days: int = USUAL_DAYS) -> int:
    """Issue new badges to these judges, or else to all who have none that works."""
    with access.writing(Permission.MANAGE) as log:
        if not 1 <= days <= MOST_DAYS:
            raise Invalid({"days": [_("Give a number from 1 to %d.") % MOST_DAYS]})
        everyone = {judge.external_id: judge for judge in judges_with_badges(access)}
        if unknown := sorted(set(judges) - set(everyone)):
            raise Invalid({"judges": [_("This event has no such judge: %s.") % listed(unknown)]})
        chosen = [everyone[judge] for judge in set(judges)] or [
            judge for judge in everyone.values() if not badge_of(judge)
        ]
        replaced = sorted(str(judge) for judge in chosen if badge_of(judge))
        access.warn_of(_("The badges that these have now stop working"), replaced)
        access.event.badges.filter(judge__in=chosen).delete()
        # Badges are often printed days ahead.
        starts = [round.start for round in access.event.rounds.filter(published_at=None)]
        expires_at = max([timezone.now(), *sorted(starts)[:1]]) + timedelta(days=days)
        Badge.objects.bulk_create(
            Badge(
                event=access.event,
                judge=judge,
                invitation_number=judge.invitation_number,
                expires_at=expires_at,
            )
            for judge in chosen
        )
        if chosen:
            log.record(actions.BADGES_ISSUED, count=len(chosen))
    return len(chosen)


def revoke_badge(access: Access, *, judge_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        judge = person(access, judge_id)
        revoked, _by_model = access.event.badges.filter(judge=judge).delete()
        if revoked:
            access.warn(_("The badge of %s stops working for good. Their marks stay.") % judge)
            log.record(actions.BADGE_REVOKED, person=judge_id)
