from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, override
from django_tasks import task

from audit.services import SYSTEM, open_log
from evenhand.announcements import actions
from evenhand.announcements.audiences import addressed_teams, people_in
from evenhand.announcements.merging import Message, check_fields, merge
from evenhand.announcements.models import Addressee, Announcement
from evenhand.core.errors import Conflict
from evenhand.core.models import validate
from evenhand.core.routes import absolute_url
from events.access import Access, Permission
from events.mail.messages import can_mail, send_template
from events.selectors import by_id

MOST_ANNOUNCEMENTS, MAIL_BATCH = 200, 100
# The same words to the same people within this time are a second click.
REPEAT_WITHIN = timedelta(minutes=10)


class Preview(NamedTuple):
    announcement: Announcement
    prizes: dict[int, str]  # By the key of each addressed team.
    mails: int
    example: Message | None


def preview_announcement(access: Access, *, audience: str, subject: str, body: str = "") -> Preview:
    """Return how many people it would reach, and what the first of them would read."""
    access.require(Permission.MANAGE)
    event = access.event
    announcement = Announcement(event=event, audience=audience, subject=subject, body=body)
    validate(announcement, constraints=False)
    check_fields(announcement)
    prizes = {team: ", ".join(won) for team, won in addressed_teams(access, audience).items()}
    people = people_in(event, audience, prizes)
    announcement.recipients = people.count()
    mails = people.exclude(email="").count() if can_mail(event) else 0
    examples = merge(announcement, list(people[:1]), prizes)
    return Preview(announcement, prizes, mails, next(iter(examples), None))


def announce(access: Access, *, audience: str, subject: str, body: str = "") -> Announcement:
    """Show it on its people's pages and phones, and mail it to them if the portal can."""
    with access.writing(Permission.MANAGE) as log:
        text, sent = (
            {"audience": audience, "subject": subject, "body": body},
            access.event.announcements,
        )
        announcement, prizes, mails, example = preview_announcement(access, **text)
        repeated = sent.filter(**text, created_at__gt=timezone.now() - REPEAT_WITHIN).first()
        if repeated and dict(repeated.addressees.values_list("team", "prizes")) == prizes:
            return repeated
        if sent.count() >= MOST_ANNOUNCEMENTS:
            message = _("An event can have %d announcements. Withdraw an old one first.")
            raise Conflict(message % MOST_ANNOUNCEMENTS, code="too_many")
        announcement.mailed_to = 0 if mails else None
        announcement.save()
        Addressee.objects.bulk_create(
            Addressee(announcement=announcement, team_id=team, prizes=names)
            for team, names in prizes.items()
        )
        count = announcement.recipients
        reach = ngettext(
            "It goes to {count} person. Mailed: {mails}.",
            "It goes to {count} people. Mailed: {mails}.",
            count,
        )
        access.warn(reach.format(count=count, mails=mails))
        people = people_in(access.event, audience, prizes).filter(user=None, badge=None)
        access.warn_of(
            _("These see it only once they have an account"),
            people.filter(email="") if mails else people,
        )
        if example:
            access.warn(_("The first of them reads: “{0.subject}” {0.body}").format(example))
        log.record(
            actions.SENT, announcement=announcement.external_id, audience=audience, count=count
        )
        if mails:
            mail_announcement.enqueue(announcement.pk)
    return announcement


def withdraw_announcement(access: Access, *, announcement_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        announcement = by_id(access.event.announcements.all(), announcement_id)
        announcement.delete()
        access.warn(_("“%s” leaves everybody's pages. Mail that is out stays out.") % announcement)
        log.record(actions.WITHDRAWN, announcement=announcement_id)


@task()
def mail_announcement(key: int) -> None:
    """Queue one batch of mail. It moves `mailed_to` in the same transaction, so none goes twice."""
    due = Announcement.objects.filter(pk=key).exclude(mailed_to=None).select_related("event")
    for event in [found.event for found in due]:
        with open_log(event.chain, actor=SYSTEM):
            if announcement := due.all().first():
                _mail_batch(announcement)


def _mail_batch(announcement: Announcement) -> None:
    event, prizes = announcement.event, dict(announcement.addressees.values_list("team", "prizes"))
    waiting = people_in(event, announcement.audience, prizes).exclude(email="")
    batch = list(waiting.filter(pk__gt=announcement.mailed_to or 0)[:MAIL_BATCH])
    url = absolute_url("event", event.slug)
    with override(event.language):
        for person, message in zip(batch, merge(announcement, batch, prizes), strict=True):
            context: dict[str, Any] = {"event": event, "body": message.body, "url": url}
            send_template(person.email, message.subject, "mail/announcement.txt", **context)
    announcement.mailed_to = batch[-1].pk if len(batch) == MAIL_BATCH else None
    announcement.save(update_fields=["mailed_to"])
    if announcement.mailed_to:
        mail_announcement.enqueue(announcement.pk)
