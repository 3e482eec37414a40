from typing import Any

from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from audit.models import SigningKey
from audit.signatures import Signed
from evenhand.certificates import issuing, results, selectors, serializers, services, verification
from evenhand.certificates.models import Certificate
from evenhand.certificates.validity import ValidityChecker
from evenhand.core.errors import NotFound
from evenhand.results.api.results import ROUND, VERSION, Published
from events.access import Permission
from events.web.api.base import Endpoint, creates, paged, repeatable
from events.web.api.filters import IdFilter
from events.web.api.permissions import Caller, allow


class CertificateFilter(filters.FilterSet):
    kind = filters.ChoiceFilter(choices=Certificate.Kind.choices)
    person = IdFilter("person")
    project = IdFilter("project")


class CertificateList(Endpoint):
    serializer_class = serializers.CertificateSerializer
    filterset_class = CertificateFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Every certificate that was issued, with its link and whether it stands."""
        return self.page(selectors.certificates(self.access))

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return ValidityChecker(self.access).annotate(super().paginate_queryset(queryset) or [])


class OwnCertificates(Endpoint):
    serializer_class = serializers.CertificateSerializer

    @paged
    @allow(Permission.ENTER, Permission.JUDGE)
    def get(self, request: Request, slug: str) -> Response:
        """The caller's own certificates."""
        return self.page(selectors.own_certificates(self.access))


class CertificateIssuance(Endpoint):
    serializer_class = serializers.IssuanceSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """How far the latest issuing has come."""
        if issuance := selectors.issuance(self.access):
            return self.one(issuance)
        raise NotFound(_("No certificates have been asked for yet."))

    @repeatable
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str) -> Response:
        """Issue what is owed, and end what no longer holds. Poll until `finished_at` is set."""
        return self.one(issuing.issue_certificates(self.access, **self.body()))


class CertificateRevocation(Endpoint):
    serializer_class = serializers.RevocationSerializer

    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, certificate_id: str) -> Response:
        """Revoke a certificate."""
        services.revoke(self.access, certificate_id=certificate_id, **self.body())
        return Response(status=204)

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, certificate_id: str) -> Response:
        """Take a revocation back."""
        services.reinstate(self.access, certificate_id=certificate_id)
        return Response(status=204)


class CertificateCheck(Endpoint):
    serializer_class = serializers.CertificateVerdictSerializer

    @allow(Caller.ANYONE)
    def get(self, request: Request, token: str) -> Response:
        """What the certificate with this code says, and whether it stands."""
        return self.one(verification.verify_code(request.user, verification.parse_code(token)))


class CertificateFile(Endpoint):
    serializer_class = serializers.SignedSerializer

    @allow(Caller.ANYONE)
    def get(self, request: Request, token: str) -> Response:
        """Its signed record, to keep or to check offline."""
        signed = verification.signed_certificate(request.user, verification.parse_code(token))
        return _as_attachment("certificate.json", self.one(signed))


class RecordVerification(Endpoint):
    serializer_class = serializers.VerdictSerializer

    @extend_schema(request=serializers.SignedSerializer)
    @repeatable
    @allow(Caller.ANYONE)
    def post(self, request: Request) -> Response:
        """Check a signed certificate, or signed results, against this installation."""
        signed = Signed(**self.body(serializers.SignedSerializer))
        return self.one(verification.verify(request.user, signed))


class SigningKeys(Endpoint):
    serializer_class = serializers.SigningKeySerializer

    @paged
    @allow(Caller.ANYONE)
    def get(self, request: Request) -> Response:
        """This installation's public keys, newest first."""
        return self.page(SigningKey.objects.all())

    @extend_schema(request=None)
    @creates
    @allow(Caller.ADMIN)
    def post(self, request: Request) -> Response:
        """Sign with a new key from now on. What the old ones signed stays valid."""
        return self.one(services.rotate_signing_key(request.user), status=201)


class ResultsSignature(Published):
    serializer_class = serializers.SignedSerializer

    @extend_schema(parameters=[ROUND, VERSION])
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The signed record of published results."""
        signed = selectors.signature(self.publication())
        return _as_attachment(f"{slug}-results-signature.json", self.one(signed))

    @extend_schema(parameters=[ROUND, VERSION], request=None)
    @repeatable
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Sign results that were published without a signature."""
        shown = self.publication()
        round_id, version = shown.round.external_id, shown.number
        return self.one(results.sign_publication(self.access, round_id=round_id, version=version))


class ResultsBundle(Published):
    @extend_schema(parameters=[ROUND, VERSION], responses=serializers.BundleSerializer)
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Everything that `verify_results` needs, with the judges under pseudonyms."""
        bundle = selectors.bundle(self.access, self.publication())
        return _as_attachment(f"{slug}-audit-bundle.json", Response(bundle))


def _as_attachment(filename: str, response: Response) -> Response:
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response
