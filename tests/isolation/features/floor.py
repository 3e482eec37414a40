from judging.floor.models import Absence, Floor, Table, Tap, Walk
from judging.floor.services.badges import issue_badges
from judging.floor.services.walk_ins import walk_in
from judging.floor.walk_in_codes import walk_in_code
from tests.isolation.roles import EVERYONE, JUDGES, ORGANIZERS

HELD_NOTE = "A note by the judge that arrived late."
SECRETS = {HELD_NOTE: ORGANIZERS | {"judge"}, "#event=hack&badge=": ORGANIZERS}

ROUTES = {
    "floor": {"GET": EVERYONE},
    "floor_worker": {"GET": EVERYONE},
    "floor_asset": {"GET": EVERYONE},
    "floor_phone": {"GET": JUDGES},
    "table_list": {"GET": EVERYONE},
    "api:table_list": {"GET": EVERYONE},
    "walk_in": {"GET POST": EVERYONE},  # Who hold the code.
    "api:walk_in": {"POST": EVERYONE},
    "api:walk_in_code": {"POST": ORGANIZERS},
    "api:walk_ins": {"GET": ORGANIZERS},
    "api:remove_guest": {"DELETE": ORGANIZERS},
    "api:stage": {"GET PUT": ORGANIZERS},
    "admin:walk_ins": {"GET": ORGANIZERS},
    "admin:remove_guest": {"POST": ORGANIZERS},
    "admin:stage": {"GET POST": ORGANIZERS},
    "api:own_floor": {"GET": JUDGES},
    "api:floor_walk": {"POST": JUDGES},
    "api:floor_entry": {"GET": {"judge"}},  # The peer has the track, but was never sent there.
    "api:tables": {"GET POST": ORGANIZERS},
    "api:tables_csv": {"GET": ORGANIZERS},
    "api:table_numbering": {"POST": ORGANIZERS},
    "api:table_import": {"POST": ORGANIZERS},
    "api:badges": {"GET POST": ORGANIZERS},
    "api:badge": {"DELETE": ORGANIZERS},
    "api:floor": {"GET PUT DELETE": ORGANIZERS},
    "api:floor_judges": {"GET": ORGANIZERS},
    "api:floor_absence": {"DELETE": ORGANIZERS},
    "api:floor_taps": {"GET": ORGANIZERS},
    "api:floor_held": {"POST": ORGANIZERS},
    "api:floor_paper_row": {"DELETE": ORGANIZERS},
    "api:floor_sheets": {"GET POST PUT": ORGANIZERS},
    "admin:tables": {"GET POST": ORGANIZERS},
    "admin:table_cards": {"GET": ORGANIZERS},
    "admin:badges": {"GET POST": ORGANIZERS},
    "admin:printed_badges": {"GET": ORGANIZERS},
    "admin:floor": {"GET POST": ORGANIZERS},
    "admin:floor_taps": {"GET POST": ORGANIZERS},
    "admin:floor_sheets": {"GET POST": ORGANIZERS},
    "admin:floor_typing": {"GET POST": ORGANIZERS},
}


def prepare(world, targets):
    Floor.objects.create(round=world.round)
    grow(world, world.judge, world.kite)
    row = {"judge": world.peer, "project": world.kite, "made_at": world.kite.submitted_at}
    row = world.round.taps.create(key="row", kind="seen", on_paper=True, **row)
    targets.overrides["api:floor_paper_row"] = {"tap_id": row.pk}
    code = walk_in_code(world.access(world.organizer), round_id="main")
    guest = {"judge_id": walk_in("hack", token=code.token, name="A Guest").judge.external_id}
    targets.overrides |= {"api:remove_guest": guest, "admin:remove_guest": guest}
    targets.overrides["walk_in"] = {"token": code.token}
    targets.overrides["floor_asset"] = {"version": "any", "file": "phone.js"}


def grow(world, judge, project):
    Table.objects.create(project=project, label=project.external_id, zone=judge.external_id)
    Walk.objects.create(round=world.round, judge=judge, route=[project.pk], offered=[project.pk])
    about = {"judge": judge, "project": project, "made_at": project.submitted_at}
    absent = world.round.taps.create(key="absent", kind=Tap.Kind.ABSENT, **about)
    Absence.objects.create(round=world.round, project=project, tap=absent)
    said = {"marks": {"impact": 1}, "comment": HELD_NOTE}
    world.round.taps.create(key="late", kind=Tap.Kind.SCORE, status="held", said=said, **about)
    issue_badges(world.access(world.organizer))
