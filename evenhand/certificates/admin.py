from django import forms
from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from audit.keys import own_public_keys
from audit.models import SigningKey
from evenhand.certificates import issuing, results, selectors, services
from evenhand.certificates.models import Certificate
from evenhand.certificates.validity import ValidityChecker
from evenhand.core.models import max_length
from evenhand.results.selectors import publications
from events.access import Access, Permission
from events.mail.messages import can_mail
from events.models import Role
from events.web.admin.base import admin_page
from events.web.admin.scoping import ScopedAdmin, access_of, event_button
from events.web.confirmation import confirm
from events.web.forms import Attempt, posted
from events.web.pages import event_page


@admin.register(Certificate)
class CertificateAdmin(ScopedAdmin[Certificate]):
    change_list_template = "admin/certificates/list.html"
    csv_route = "api:certificates_csv"
    list_display = ["holder", "kind", "prize", "status", "link"]
    list_display_links = None
    list_filter = ["kind", "ending"]
    list_only = True
    search_fields = ["name", "person__email", "=code", "=external_id"]
    empty_message = _("No certificates yet.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Certificate]:
        return selectors.certificates(access_of(request))

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        access, changelist = access_of(request), super().get_changelist_instance(request)
        ValidityChecker(access).annotate(changelist.result_list)
        vars(changelist).update(
            issuance=selectors.issuance(access),
            uncertified=selectors.uncertified_prizes(access),
            too_early=issuing.why_not_issuable(access),
            can_mail=can_mail(access.event),
        )
        return changelist

    @admin.display(description=_("name"), ordering="name")
    def holder(self, row: Certificate) -> str:
        url = reverse("admin:certificate", args=[row.event.slug, row.external_id])
        return format_html('<a href="{}" dir="auto">{}</a>', url, Truncator(row.name).chars(50))

    @admin.display(description=_("status"))
    def status(self, row: Certificate) -> str:
        return str(vars(row)["validity"].label)

    @admin.display(description=_("page"))
    def link(self, row: Certificate) -> str:
        return format_html('<a href="{}">{}</a>', row.get_absolute_url(), _("Open"))


class RevocationForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=max_length(Certificate, "reason"),
        help_text=_("Its holder sees this. The public does not."),
    )


@event_button
def issue(request: HttpRequest, access: Access) -> HttpResponse:
    if send_mail := "send_mail" in request.POST and not issuing.why_not_issuable(access):
        holders = access.event.people.exclude(role=Role.ORGANIZER).exclude(email="").count()
        mailed = _("Whoever gets a new certificate is mailed its link: up to %d people.") % holders
        confirm(request, _("Issue and mail the certificates?"), mailed, button=_("Issue and mail"))
    issuing.issue_certificates(access, send_mail=send_mail)
    listed = reverse("admin:certificates_certificate_changelist")
    return redirect(f"{listed}?event={access.event.slug}")


@event_page(Permission.MANAGE, post=True)
def certificate(request: HttpRequest, access: Access, certificate_id: str) -> HttpResponse:
    found, form = selectors.certificate(access, certificate_id), RevocationForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            if "undo" in request.POST:
                services.reinstate(access, certificate_id=certificate_id)
            else:
                services.revoke(access, certificate_id=certificate_id, **attempt.values())
            return redirect(request.path)
    template = "admin/certificates/certificate.html"
    return admin_page(
        request, template, attempt.status, title=found.name, certificate=found, form=form
    )


@event_page(Permission.MANAGE)
def signed_results(request: HttpRequest, access: Access) -> HttpResponse:
    return admin_page(
        request,
        "admin/certificates/results.html",
        title=_("Signed results"),
        publications=publications(access).select_related("signed_results"),
        own_keys=own_public_keys(),
    )


@event_button
def sign(request: HttpRequest, access: Access, round_id: str, number: int) -> HttpResponse:
    results.sign_publication(access, round_id=round_id, version=number)
    return redirect("admin:signed_results", access.event.slug)


@require_http_methods(["GET", "HEAD", "POST"])
def signing_keys(request: HttpRequest) -> HttpResponse:
    services.require_key_admin(request.user)
    if request.method == "POST":
        retired = _("The current key can never sign again. What it signed stays valid.")
        confirm(request, _("Rotate the signing key?"), retired, button=_("Rotate the key"))
        services.rotate_signing_key(request.user)
        return redirect(request.path)
    keys = SigningKey.objects.all()
    return admin_page(request, "admin/certificates/keys.html", title=_("Signing keys"), keys=keys)
