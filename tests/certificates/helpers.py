import json
from io import StringIO

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.core.management import call_command
from django_tasks_db.models import DBTaskResult

from audit.signatures import Signer
from evenhand.results.services.publishing import publish_round, reopen
from judging.services.runs import rank_round
from tests.world import API, Api

ISSUANCE = f"{API}/certificates/issuance"
STRANGER = Signer(Ed25519PrivateKey.from_private_bytes(bytes(range(32))))


def publish_with_winner(world, project):
    """The prize has one entrant, so there is never a tie."""
    organizer = world.access(world.organizer)
    reopen(organizer, round_id="main", reason="A correction")
    prize, _ = world.event.prizes.get_or_create(external_id="green", name="Green", kind="opt_in")
    prize.projects.set([project])
    return publish_round(
        organizer, round_id="main", number=rank_round(organizer, round_id="main").number
    )


def issue(world, **choices):
    issuance = Api(world.organizer).put(ISSUANCE, choices).json()
    return issuance["issued"], issuance["ended"]


def run_jobs():
    """How many there were, counting those that they queued."""
    count = 0
    while job := DBTaskResult.objects.ready().first():
        job.task.call(*job.args_kwargs["args"])
        job.delete()
        count += 1
    return count


def standing(certificate):
    return Api().get(f"/api/v1/certificates/{certificate.code}").json()["status"]


def verdict(document):
    return Api().post("/api/v1/verification", document)


def signed_by_a_stranger(row, **changes):
    return vars(STRANGER.sign(json.loads(row.record) | changes))


def command(*arguments):
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


def saved(folder, document):
    (path := folder / "saved.json").write_text(json.dumps(document))
    return path
