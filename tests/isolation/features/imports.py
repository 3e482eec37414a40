from django.core.files.uploadedfile import SimpleUploadedFile

from evenhand.imports.services import upload_file
from tests.isolation.roles import ORGANIZERS

NOT_YET_IMPORTED = "Somebody in a file that is only previewed"
SECRETS = {NOT_YET_IMPORTED: ORGANIZERS}
ROUTES = {
    "admin:imports": {"GET POST": ORGANIZERS},
    "admin:import": {"GET POST": ORGANIZERS},
    "admin:discard_import": {"POST": ORGANIZERS},
    "api:imports": {"GET POST": ORGANIZERS},
    "api:import": {"GET PATCH DELETE": ORGANIZERS},
    "api:import_confirmation": {"POST": ORGANIZERS},
}


def prepare(world, targets):
    file = SimpleUploadedFile("judges.csv", f"Judge name,Capacity\n{NOT_YET_IMPORTED},3".encode())
    file_import = upload_file(world.access(world.organizer), file=file)
    targets.arguments["import_id"] = file_import.external_id
