from django.test import override_settings

from evenhand.certificates.issuing import issue_batch, issue_certificates
from evenhand.certificates.services import revoke
from tests.isolation.roles import ADMIN, EVERYONE, JUDGES, ORGANIZERS, PARTICIPANTS

REASON = "Why the certificate of the rival was revoked."
NO_JOBS = {"default": {"BACKEND": "django_tasks.backends.dummy.DummyBackend"}}
HOLDERS = PARTICIPANTS | JUDGES

ROUTES = {
    "certificate": {"GET": EVERYONE},
    "verify_record": {"GET POST": EVERYONE},
    "public_keys": {"GET": EVERYONE},
    "own_certificates": {"GET": HOLDERS},
    "results_signature": {"GET": EVERYONE},
    "widget": {"GET": EVERYONE},
    "api:certificate": {"GET": EVERYONE},
    "api:certificate_record": {"GET": EVERYONE},
    "api:verify_record": {"POST": EVERYONE},
    "api:signing_keys": {"GET": EVERYONE, "POST": ADMIN},
    "api:certificates": {"GET": ORGANIZERS},
    "api:certificates_csv": {"GET": ORGANIZERS},
    "api:issuance": {"GET PUT": ORGANIZERS},
    "api:revocation": {"PUT DELETE": ORGANIZERS},
    "api:own_certificates": {"GET": HOLDERS},
    "api:results_signature": {"GET": EVERYONE, "POST": ORGANIZERS},
    "api:results_bundle": {"GET": ORGANIZERS},
    "api:widget": {"GET": EVERYONE},
    "admin:signing_keys": {"GET POST": ADMIN},
    "admin:certificates_certificate_changelist": {"*": ORGANIZERS},
    "admin:issue_certificates": {"POST": ORGANIZERS},
    "admin:certificate": {"GET POST": ORGANIZERS},
    "admin:signed_results": {"GET": ORGANIZERS},
    "admin:sign_results": {"POST": ORGANIZERS},
    "admin:widget": {"GET": ORGANIZERS},
}
SECRETS = {REASON: ORGANIZERS | {"rival"}}


def prepare(world, targets):
    organizer = world.access(world.organizer)
    with override_settings(TASKS=NO_JOBS):
        issuance = issue_certificates(organizer)
    while not issuance.finished_at:  # The benchmarks come here with a large event.
        issuance = issue_batch(world.event)
    revoked = world.rival.certificates.get()
    revoke(organizer, certificate_id=revoked.external_id, reason=REASON)
    targets.arguments["certificate_id"] = revoked.external_id
    for route in ["certificate", "api:certificate", "api:certificate_record"]:
        targets.overrides[route] = {"token": world.participant.certificates.first().code}


def grow(world, judge, project):
    issue_certificates(world.access(world.organizer))
