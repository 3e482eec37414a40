"""Issuing and ending of certificates to match an event's results, a batch at a time.

Each batch is read and written under the event's lock. So it cannot sign a name that has just been
erased or a prize that has just moved, and a batch that runs twice finds nothing to do.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override
from django_tasks import task

from audit.keys import current_signer
from audit.services import SYSTEM, Log, open_log
from audit.signatures import Signer
from evenhand.certificates import actions, entitlements
from evenhand.certificates.entitlements import Entitlement, Subject
from evenhand.certificates.models import Certificate, Issuance, new_code
from evenhand.certificates.records import CERTIFICATE, RecordData, record_header
from evenhand.core.errors import Conflict
from evenhand.results.selectors import publications, winners
from events.access import Access, Permission
from events.mail.messages import can_mail, send_template
from events.models import Event, Role

BATCH = 50  # Projects, and as many judges.
Ending = Certificate.Ending


def issue_certificates(access: Access, *, send_mail: bool = False) -> Issuance:
    """Issue the first batch, which is all of a small event's. A job does the rest."""
    with access.writing(Permission.MANAGE) as log:
        if refusal := why_not_issuable(access):
            raise refusal
        _start_issuance(access.event, send_mail=send_mail)
        log.record(actions.REQUESTED)
    return issue_batch(access.event)


def why_not_issuable(access: Access) -> Conflict | None:
    if not (publications(access).exists() or winners(access)):
        message = _("Certificates can be issued once results are published.")
        return Conflict(message, code="results_not_published")
    if access.event.hides_teams:
        message = _("Judging is blind, so certificates wait until every round is published.")
        return Conflict(message, code="teams_hidden")
    return None


def update_after_publishing(event: Event) -> None:
    """Start to update any certificates that are out. It runs in the publishing transaction."""
    if event.certificates.exists():
        _start_issuance(
            event, send_mail=Issuance.objects.filter(event=event, send_mail=True).exists()
        )


def issue_batch(event: Event) -> Issuance:
    signer = current_signer()
    with open_log(event.chain, actor=SYSTEM) as log:
        issuance = Issuance.objects.select_related("event").get(event=event)
        if not issuance.finished_at:
            _advance(issuance, log, signer)
    return issuance


@task()
def continue_issuing(event_id: int) -> None:
    """Issue one batch and queue the next, so that other jobs get their turn in between."""
    if not issue_batch(Event.objects.get(pk=event_id)).finished_at:
        continue_issuing.enqueue(event_id)


def _start_issuance(event: Event, *, send_mail: bool) -> None:
    total = event.projects.count() + event.people.filter(role=Role.JUDGE).count()
    Issuance(event=event, total=total, send_mail=send_mail).save()
    continue_issuing.enqueue(event.pk)


def _advance(issuance: Issuance, log: Log, signer: Signer) -> None:
    event, access = issuance.event, Access.for_operator(issuance.event)
    projects = _next_batch(issuance.last_project, event.projects.all())
    judges = _next_batch(issuance.last_judge, event.people.filter(role=Role.JUDGE))
    found = [*entitlements.for_projects(access, projects), *entitlements.for_judges(access, judges)]
    owed = {entitlement.subject: entitlement for entitlement in found if entitlement.facts["name"]}
    held = Certificate.objects.filter(
        Q(project__in=projects) | Q(person__in=judges, project=None),
        ending__in=["", Ending.REVOKED],
    )
    due, ended = _reconcile(event, owed, list(held))
    made = Certificate.objects.bulk_create(_sign(event, entitlement, signer) for entitlement in due)
    if issuance.send_mail and can_mail(event):
        _mail(event, due, made)
    if made or ended:
        log.record(actions.ISSUED, issued=len(made), ended=ended)
    issuance.issued += len(made)
    issuance.ended += ended
    issuance.nameless += len({c.subject.person_id for c in found if c.subject not in owed})
    issuance.done = min(issuance.total, issuance.done + len(projects) + len(judges))
    issuance.last_project = max(projects, default=issuance.last_project)
    issuance.last_judge = max(judges, default=issuance.last_judge)
    if len(projects) < BATCH and len(judges) < BATCH:
        issuance.finished_at = timezone.now()
    issuance.save()


def _next_batch(last: int, rows: QuerySet[Any]) -> list[int]:
    return list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:BATCH])


def _reconcile(
    event: Event, owed: dict[Subject, Entitlement], held: Sequence[Certificate]
) -> tuple[list[Entitlement], int]:
    """End the certificates that no longer hold. Return those still due, and how many ended."""
    due, ending = dict(owed), defaultdict(list)
    # A team's certificate gives way to its members' once they have names.
    earned = {subject._replace(person_id=None) for subject in owed}
    for certificate in held:
        subject = Subject(*(getattr(certificate, column) for column in Subject._fields))
        entitlement = owed.get(subject)
        # What an organizer revoked is not issued again.
        if certificate.ending or (
            entitlement and _record_matches(certificate, _facts(event, entitlement))
        ):
            due.pop(subject, None)
        else:
            how = Ending.REPLACED if entitlement or subject in earned else Ending.LAPSED
            ending[how].append(certificate.pk)
    ended = sum(
        Certificate.objects.filter(pk__in=keys).update(ending=how, ended_at=timezone.now())
        for how, keys in ending.items()
    )
    return list(due.values()), ended


def _record_matches(certificate: Certificate, facts: RecordData) -> bool:
    return bool(facts.items() <= json.loads(certificate.record).items())


def _facts(event: Event, entitlement: Entitlement) -> RecordData:
    held_on = event.submissions_close.astimezone(event.zone).date().isoformat()
    return {
        **entitlement.facts,
        "kind": entitlement.subject.kind,
        "event": event.name,
        "held_on": held_on,
    }


def _sign(event: Event, entitlement: Entitlement, signer: Signer) -> Certificate:
    code, now = new_code(), timezone.now()
    signed = signer.sign(
        {**record_header(CERTIFICATE, event, now), **_facts(event, entitlement), "code": code}
    )
    return Certificate(
        event_id=event.pk,
        code=code,
        name=entitlement.facts["name"],
        issued_at=now,
        **entitlement.subject._asdict(),
        **vars(signed),
    )


def _mail(event: Event, due: Sequence[Entitlement], made: Sequence[Certificate]) -> None:
    with override(event.language):
        subject = _("Your certificate from %s") % event
        for entitlement, certificate in zip(due, made, strict=True):
            if entitlement.email:
                context = {"event": event, "url": certificate.url, **entitlement.facts}
                send_template(entitlement.email, subject, "mail/certificate.txt", **context)
