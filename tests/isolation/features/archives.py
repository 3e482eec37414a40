from evenhand.archives.uploads import restore_upload
from tests.isolation.roles import ADMIN, ORGANIZERS

ROUTES = {
    "api:export": {"GET": ORGANIZERS},
    "api:workbook": {"GET": ORGANIZERS},
    "api:dogfood": {"GET": ORGANIZERS},
    "api:restores": {"POST": ADMIN},
    "api:restore": {"GET": ADMIN},
    "admin:export": {"GET POST": ORGANIZERS},
    "admin:restore": {"GET POST": ADMIN},
    "admin:restoring": {"GET": ADMIN},
}


def prepare(world, targets):
    targets.arguments["restore_id"] = restore_upload.enqueue("waiting", world.admin.pk, "").id
