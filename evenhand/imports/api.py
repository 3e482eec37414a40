from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.imports import selectors, services
from evenhand.imports.serializers import (
    ImportConfirmationSerializer,
    ImportOptionsSerializer,
    ImportSerializer,
    ImportUploadSerializer,
    SheetSerializer,
)
from evenhand.imports.services import MAX_JUDGE_LIST_BYTES, invite_judges
from events.access import Permission
from events.web.api.base import Endpoint, paged, repeatable
from events.web.api.permissions import allow


class ImportList(Endpoint):
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """The files uploaded in the last day, newest first."""
        return self.page(selectors.imports(self.access))

    @extend_schema(request=ImportUploadSerializer, responses={201: ImportSerializer})
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Upload a file for a preview. Nothing in the event changes until it is confirmed."""
        file_import = services.upload_file(self.access, **self.body(ImportUploadSerializer))
        return self.one(file_import, status=201)


class ImportDetail(Endpoint):
    serializer_class = ImportSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, import_id: str) -> Response:
        """The preview or the outcome. Ask again while the state is `reading` or `importing`."""
        return self.one(selectors.get_import(self.access, import_id))

    @extend_schema(request=ImportOptionsSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str, import_id: str) -> Response:
        """Map columns or answer questions, and get a new preview."""
        changes = self.body(ImportOptionsSerializer)
        return self.one(services.change_options(self.access, import_id=import_id, changes=changes))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, import_id: str) -> Response:
        """Forget the file. Whatever it has brought into the event stays."""
        services.discard_import(self.access, import_id=import_id)
        return Response(status=204)


class ImportConfirmation(Endpoint):
    serializer_class = ImportSerializer

    @extend_schema(request=ImportConfirmationSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, import_id: str) -> Response:
        """Do what the preview says, all or nothing."""
        values = self.body(ImportConfirmationSerializer)
        return self.one(services.confirm_import(self.access, import_id=import_id, **values))


class JudgeSheet(Endpoint):
    serializer_class = SheetSerializer
    parser_classes = [MultiPartParser]

    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Add or update judges from a CSV or XLSX file, all or none, and invite the new ones."""
        data = self.body()["file"].read(MAX_JUDGE_LIST_BYTES + 1)
        return self.one(invite_judges(self.access, data=data))
