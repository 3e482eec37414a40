from datetime import timedelta

from django.conf import settings
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Greatest
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import override

from audit.services import SYSTEM, open_log
from events.mail.messages import send_template
from events.mail.models import Priority
from submissions import actions
from submissions.models import Draft

NOTICE_PERIODS = [timedelta(hours=24), timedelta(hours=2)]
# Somebody who is typing sees the warning on the page.
IDLE_TIME = timedelta(minutes=10)


def warn_about_unsubmitted_drafts() -> None:
    """Mail each such team once at each notice before its own deadline. Safe to run often."""
    now, close = timezone.now(), "team__event__submissions_close"
    waiting = Draft.objects.filter(
        is_submitted=False,
        saved_at__lt=now - IDLE_TIME,
        team__event__archived_at=None,
        team__event__is_demo=False,
    ).annotate(deadline=Greatest(close, Coalesce("team__extended_until", close)))
    for notice in NOTICE_PERIODS:
        due = waiting.filter(deadline__gt=now, deadline__lte=now + notice).filter(
            Q(warned_at=None) | Q(warned_at__lt=F("deadline") - notice)
        )
        for draft in due.select_related("team__event"):
            with open_log(draft.team.event.chain, actor=SYSTEM) as log:
                if due.filter(pk=draft.pk).update(warned_at=now):
                    _send_reminder(draft)
                    log.record(actions.TEAM_WARNED, team=draft.team.external_id)


def _send_reminder(draft: Draft) -> None:
    team, event = draft.team, draft.team.event
    with override(event.language):
        context = {
            "team": team,
            "deadline": date_format(team.deadline.astimezone(event.zone), "DATETIME_FORMAT"),
            "url": settings.BASE_URL + reverse("entry", args=[event.slug]),
        }
        subject = _("%s: your draft is not submitted") % event
        for address in team.members.exclude(user=None).values_list("user__email", flat=True):
            send_template(
                address, subject, "submissions/unsubmitted_mail.txt", Priority.DEADLINE, **context
            )
