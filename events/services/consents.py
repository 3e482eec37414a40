"""Recording what each participant agreed to."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from audit.services import Log, open_log
from evenhand.core.errors import Invalid
from evenhand.core.times import request_time
from events import actions
from events.access import Access, Permission
from events.models import Consent, Person
from events.selectors import consents_of


def record_consents(
    log: Log, person: Person, boxes: Mapping[str, bool], ticked: Collection[str]
) -> None:
    """Store the person's answers to the boxes that they were shown. Raise if one is lacking."""
    problems = [
        _("You have to agree to this: “%s”") % wording
        for wording, required in boxes.items()
        if required and wording not in ticked
    ]
    if not set(ticked) <= person.event.consent_boxes.keys():
        problems = [_("These are not the event's boxes as they are worded now. Read them again.")]
    if problems:
        raise Invalid({"consents": problems})
    if boxes:
        at = request_time()
        Consent.objects.bulk_create(
            Consent(person=person, wording=wording, given=wording in ticked, answered_at=at)
            for wording in boxes
        )
        log.record(actions.CONSENTS_ANSWERED, person=person.external_id)


def change_consents(access: Access, *, consents: Collection[str]) -> None:
    """Set which boxes the viewer ticks. Consent can be taken back in an archived event too."""
    person = access.member(Permission.ENTER)
    with open_log(access.event.chain, actor=access.actor) as log:
        answers = consents_of(person)
        changed = {
            wording: required
            for wording, required in access.event.consent_boxes.items()
            if answers.get(wording) != (wording in consents)
        }
        record_consents(log, person, changed, consents)
