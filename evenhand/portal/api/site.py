"""What belongs to no event: accounts, the site's audit log, the planner and score sheets."""

from typing import Any, TypedDict
from uuid import UUID

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from audit.models import SITE_CHAIN, Entry
from evenhand.core.errors import Forbidden, NotFound, TooLarge
from evenhand.portal.accounts.serializers import ProfileSerializer
from evenhand.portal.api.events import ShowsLog, log_filters
from evenhand.portal.audit_log import log_csv
from events import selectors
from events.access import Viewer, require_admin
from events.api.base import Endpoint, csv_download, filtered, paged, repeatable
from events.api.permissions import Who, allow
from events.api.typed import schema_of
from events.models import User
from events.services.accounts import update_account
from judging.api.running import plans
from judging.engine import DUPLICATE_POLICIES, METHODS
from judging.engine.pairwise import AnyReport
from judging.planner import plan
from judging.sheets.choices import REPEAT_POLICIES, Choices
from judging.sheets.forms import MAX_UPLOAD_BYTES
from judging.sheets.results import Results
from judging.sheets.sheet import read_sheet


class AccountSerializer(ProfileSerializer):
    is_admin = serializers.BooleanField(source="is_superuser")
    is_active = serializers.BooleanField(help_text="False stops all sign-ins and tokens.")


class SheetOptionsSerializer(serializers.Serializer[Any]):
    """The options of `manage.py rank`."""

    file = serializers.FileField(help_text="CSV, XLSX or DOGFOOD JSON, up to 5 MB.")
    method = serializers.ChoiceField(list(METHODS), default=Results.method)
    duplicates = serializers.ChoiceField(list(DUPLICATE_POLICIES), default=Results.duplicates)
    top = serializers.IntegerField(min_value=1, max_value=100, default=Results.top)
    header_row = serializers.IntegerField(min_value=1, required=False)
    repeats = serializers.ChoiceField(REPEAT_POLICIES, required=False)
    skip_invalid = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        texts = [name for name, kind in Choices.__annotations__.items() if kind is str]
        return {
            name: serializers.CharField(max_length=2000, required=False) for name in texts
        } | super().get_fields()


class RankedSheet(TypedDict):
    report: AnyReport
    titles: dict[str, str]
    warnings: list[str]


class AccountList(Endpoint):
    serializer_class = AccountSerializer

    @paged
    @filtered(
        email=serializers.CharField(source="email__icontains", help_text="A part of it."),
        is_admin=serializers.BooleanField(source="is_superuser"),
        is_active=serializers.BooleanField(),
    )
    @allow(Who.ADMIN)
    def get(self, request: Request) -> Response:
        """Every account, by address."""
        return self.page(selectors.accounts(request.user).order_by("email"))


class AccountDetail(Endpoint):
    serializer_class = AccountSerializer

    @allow(Who.ADMIN)
    def get(self, request: Request, account_id: str) -> Response:
        """One account."""
        return self.one(_account(request.user, account_id))

    @allow(Who.ADMIN)
    def patch(self, request: Request, account_id: str) -> Response:
        """Rename it, switch it off, or make it a site admin."""
        pk = _account(request.user, account_id).pk
        return self.one(update_account(request.user, account_id=pk, changes=self.body()))


class SiteLog(ShowsLog):
    @paged
    @log_filters
    @allow(Who.ADMIN)
    def get(self, request: Request) -> Response:
        """Accounts, sign-ins, tokens, and refusals outside any event. Oldest first."""
        return self.log(_site_entries(request.user), event=None)


class SiteLogCsv(Endpoint):
    @csv_download
    @log_filters
    @allow(Who.ADMIN)
    def get(self, request: Request) -> StreamingHttpResponse:
        """The site's log as a spreadsheet."""
        return log_csv(self.narrowed(_site_entries(request.user)), event=None)


class SitePlanner(Endpoint):
    @plans
    @allow(Who.ORGANIZER)
    def get(self, request: Request) -> Response:
        """What so much judging would find, before there is an event."""
        return Response(plan(request.query_params))


class SheetRanking(Endpoint):
    serializer_class = SheetOptionsSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={200: schema_of(RankedSheet)})
    @repeatable
    @allow(Who.ORGANIZER)
    def post(self, request: Request) -> Response:
        """Rank a score sheet. Nothing is stored."""
        options = self.body()
        if options["file"].size > MAX_UPLOAD_BYTES:
            raise TooLarge(_("The sheet is larger than 5 MB. “manage.py rank” takes larger ones."))
        sheet = read_sheet(options["file"].read(), Choices.among(options))
        settings = {name: options[name] for name in ("method", "duplicates", "top")}
        results = Results(sheet, options["file"].name, **settings)
        titles = {row["id"]: row["title"] for row in results.rows()}
        return Response(RankedSheet(report=results.report, titles=titles, warnings=sheet.warnings))


def _account(viewer: Viewer, account_id: str) -> User:
    try:
        return selectors.accounts(viewer).get(uid=UUID(account_id))
    except (ValueError, User.DoesNotExist):
        raise NotFound from None


def _site_entries(viewer: Viewer) -> QuerySet[Entry]:
    if require_admin(viewer).is_demo:  # It names real accounts.
        raise Forbidden
    return Entry.objects.filter(chain=SITE_CHAIN).select_related("note").order_by("number")
