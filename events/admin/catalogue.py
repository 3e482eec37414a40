from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from events.models import Prize, Sponsor, Track
from events.selectors import Part
from events.services.catalogue import PRIZES, SPONSORS, TRACKS, Catalogue
from events.services.pictures import set_sponsor_logo
from events.web.admin.scoping import ScopedAdmin, access_of


class CatalogueAdmin(ScopedAdmin[Part]):
    allowed_writes = ("add", "change", "delete")
    catalogue: Catalogue[Part]

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Part:
        return self.catalogue.add(access_of(request), values=values)

    def update(self, request: HttpRequest, row: Part, changes: dict[str, Any]) -> None:
        self.catalogue.change(access_of(request), row_id=row.external_id, changes=changes)

    def delete_model(self, request: HttpRequest, obj: Part) -> None:
        self.catalogue.remove(access_of(request), row_id=obj.external_id)


@admin.register(Track)
class TrackAdmin(CatalogueAdmin[Track]):
    catalogue = TRACKS
    fields = ["name"]
    list_display = ["name", "external_id"]


@admin.register(Prize)
class PrizeAdmin(CatalogueAdmin[Prize]):
    catalogue = PRIZES
    fields = [
        "name",
        "description",
        "value",
        "sponsor",
        "kind",
        "track",
        "places",
        "min_score",
        "decided_by",
        "is_place",
    ]
    list_display = ["name", "kind", "track", "winners", "decider"]
    related_pages = [
        (_("Order and winners"), "admin:awards"),
        (_("Add levels, like medals"), "admin:levels"),
        (_("Add a budget"), "admin:add_budget"),
    ]
    list_select_related = ["track", "budget"]
    deletion_warning = _("Any decision on who wins it goes too. This cannot be undone.")
    empty_message = _("No prizes yet. Add one, and it appears on the event's page.")

    def related_choices(self, request: HttpRequest) -> dict[str, QuerySet[Any]]:
        return {"track": access_of(request).event.tracks.all()}

    @admin.display(description=_("winners"), ordering="places")
    def winners(self, prize: Prize) -> str:
        if hasattr(prize, "budget"):
            return _("As many as %s pays") % str(prize.budget)
        if prize.min_score is not None:
            return _("All who score at least %g") % prize.min_score
        return str(prize.places)

    @admin.display(description=_("decided by"))
    def decider(self, prize: Prize) -> str:
        if prize.decided_by == Prize.Decider.PANEL or hasattr(prize, "budget"):
            return str(_("People"))
        return str(_("The vote") if prize.kind == Prize.Kind.COMMUNITY else _("The scores"))


class LogoForm(forms.ModelForm[Any]):
    logo_file = forms.FileField(
        label=_("Logo"), required=False, help_text=_("A JPEG, PNG, WebP or GIF.")
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)


@admin.register(Sponsor)
class SponsorAdmin(CatalogueAdmin[Sponsor]):
    catalogue = SPONSORS
    form = LogoForm
    list_display = ["name", "website"]
    deletion_warning = _("It leaves the event's page. Its prizes stay.")
    empty_message = _("No sponsors yet. Add one, and its logo appears on the event's page.")

    def get_fields(self, request: HttpRequest, obj: Sponsor | None = None) -> Any:
        return ["name", "website", "logo_file", *["remove_logo"] * bool(obj and obj.logo)]

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Sponsor:
        upload, _remove = values.pop("logo_file"), values.pop("remove_logo")
        sponsor = super().create(request, values)
        return set_sponsor_logo(access_of(request), row_id=sponsor.external_id, upload=upload)

    def update(self, request: HttpRequest, row: Sponsor, changes: dict[str, Any]) -> None:
        upload, remove = changes.pop("logo_file", None), changes.pop("remove_logo", False)
        super().update(request, row, changes)
        if upload or remove:
            set_sponsor_logo(access_of(request), row_id=row.external_id, upload=upload)
