from tests.isolation.roles import ORGANIZERS, PARTICIPANTS

WORDING = "What one participant once agreed to."
SECRETS = {WORDING: ORGANIZERS | {"participant"}}
ROUTES = {
    "consents": {"GET POST": PARTICIPANTS},
    "api:consents": {"GET PUT": PARTICIPANTS},
    "api:consents_csv": {"GET": ORGANIZERS},
}


def prepare(world, targets):
    world.participant.consents.create(wording=WORDING, given=True)


def grow(world, judge, project):
    world.participant.consents.create(wording=project.external_id, given=False)
