"""Mails the judges who have work left."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import override

from audit.services import count_hit
from evenhand.core.errors import Conflict
from events.access import Access
from events.invitations import invitation_url
from events.mail.messages import can_mail, send_template
from events.mail.models import Priority
from judging import actions
from judging.selectors.dashboard import judges_progress
from judging.services.rounds import changing_round
from judging.workload import Workload


def remind_judges(access: Access, *, round_id: str) -> int:
    """Mail each judge who has reviews left, at most once an hour. Returns how many were mailed."""
    with changing_round(access, round_id) as (log, round):
        if not can_mail(access.event):
            message = _("No mail can be sent from here. Copy the addresses below instead.")
            raise Conflict(message, code="no_mail_server")
        queue_url, sent = settings.BASE_URL + reverse("queue", args=[access.event.slug]), []
        for row in judges_progress(access, Workload(round)):
            judge = row.judge
            if row.left and judge.email and count_hit(f"reminder:{judge.pk}", seconds=3600) == 1:
                context = {
                    "left": row.left,
                    "round": round,
                    "url": invitation_url(judge) or queue_url,
                }
                with override(access.event.language):
                    subject = _("%s: you have reviews left") % access.event
                    is_sent = send_template(
                        judge.email, subject, "mail/reminder.txt", Priority.BULK, **context
                    )
                if is_sent:
                    sent.append(str(judge))
        if sent:
            log.record(actions.REMINDED, round=round_id, count=len(sent))
        access.warn_of(_("These get a reminder by mail"), sorted(sent))
    return len(sent)
