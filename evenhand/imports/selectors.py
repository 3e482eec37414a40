from django.db.models import QuerySet

from evenhand.imports.models import FileImport
from events.access import Access, Permission
from events.selectors import by_id


def imports(access: Access) -> QuerySet[FileImport]:
    access.require(Permission.MANAGE)
    return access.event.imports.defer("source")


def get_import(access: Access, import_id: str) -> FileImport:
    return by_id(imports(access), import_id)
