from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.api.catalogue import SponsorSerializer
from events.api.views import EventSerializer, UploadSerializer
from events.services.pictures import Upload, set_cover, set_logo, set_sponsor_logo
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import allow


class Picture(Endpoint):
    parser_classes = [MultiPartParser]

    def set(self, upload: Upload) -> object:
        raise NotImplementedError

    @extend_schema(request=UploadSerializer)
    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, **arguments: str) -> Response:
        """Set the picture."""
        return self.one(self.set(self.body(UploadSerializer)["file"]))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, **arguments: str) -> Response:
        """Remove the picture."""
        self.set(None)
        return Response(status=204)


class Logo(Picture):
    serializer_class = EventSerializer

    def set(self, upload: Upload) -> object:
        return set_logo(self.access, upload=upload)


class Cover(Picture):
    serializer_class = EventSerializer

    def set(self, upload: Upload) -> object:
        return set_cover(self.access, upload=upload)


class SponsorLogo(Picture):
    serializer_class = SponsorSerializer

    def set(self, upload: Upload) -> object:
        return set_sponsor_logo(self.access, row_id=self.kwargs["row_id"], upload=upload)
