from submissions.services.attachments import attach_file
from tests.factories import make_document
from tests.isolation.roles import ORGANIZERS, PARTICIPANTS

NAME, TEXT = "a-private-file.pdf", "Inside a private file."
READERS = ORGANIZERS | {"participant", "judge", "peer"}
SECRETS = {NAME: READERS, TEXT: READERS}
ROUTES = {
    "file": {"GET": READERS},
    "api:file": {"GET": READERS},
    "api:draft_file": {"PUT DELETE": PARTICIPANTS},
    "api:corrected_answer": {"PUT": ORGANIZERS},
    "api:corrected_file": {"PUT": ORGANIZERS},
    "admin:project_correction": {"GET POST": ORGANIZERS},
}


def attach(world):
    """Give the draft a private file, and return the arguments of the routes."""
    question = world.event.questions.create(external_id="plan", name="Plan", kind="file")
    team = world.access(world.participant)
    draft = attach_file(team, question_id="plan", upload=make_document(NAME, TEXT))
    return {"question_id": "plan", "sha256": draft.content[question.key]}
