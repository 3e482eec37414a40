"""The messages that events and accounts send. `events.mail.outbox` queues them."""

from django.conf import settings
from django.core.mail import get_connection, send_mail
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override

from events.invitations import invitation_url
from events.mail.models import LONG_WAIT, OutgoingMail, Priority
from events.models import Event, Person


def can_mail(event: Event) -> bool:
    # Demo passwords are handed around, and must not let their holders mail strangers.
    return bool(settings.MAIL_CONFIGURED) and not event.is_demo


def held_up(event: Event) -> QuerySet[OutgoingMail]:
    """Return the mail to the event's people that the server has put off, or that is overdue."""
    late = Q(failures__gt=0) | Q(due_at__lt=timezone.now() - LONG_WAIT)
    return OutgoingMail.objects.filter(late, recipient__in=event.people.values("email"))


def send_invitation(person: Person) -> bool:
    """Queue the place's invitation link, and return whether a mail is now on its way."""
    url = invitation_url(person)
    if not (url and person.email and can_mail(person.event)):
        return False
    with override(person.event.language):
        subject = _("Your invitation to %s") % person.event
        return send_template(person.email, subject, "mail/invitation.txt", person=person, url=url)


def send_template(
    address: str, subject: str, template: str, priority: Priority = Priority.BULK, **context: object
) -> bool:
    one_line, text = " ".join(subject.split()), render_to_string(template, context).strip()
    queue = get_connection(priority=priority)
    return bool(send_mail(one_line, text, None, [address], connection=queue))
