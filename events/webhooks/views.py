"""The organizer's pages, in the admin."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.core.forms import form_field
from events.access import Access, Permission
from events.web.admin.base import run_action
from events.web.admin.scoping import event_button
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate
from events.webhooks import selectors, services
from events.webhooks.models import Webhook
from events.webhooks.types import MESSAGE_TYPES

ROWS_SHOWN = 25
EXAMPLE_URL = "https://example.org/hook"


class WebhookForm(forms.Form):
    url = form_field(Webhook, "url", widget=forms.URLInput({"placeholder": EXAMPLE_URL}))
    description = form_field(Webhook, "description")
    types = forms.MultipleChoiceField(
        label=_("Types"),
        choices=[(code, code) for code in MESSAGE_TYPES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, every type is sent."),
    )


@event_page(Permission.MANAGE, post=True)
def webhooks(request: HttpRequest, access: Access) -> HttpResponse:
    attempt = Attempt(request, WebhookForm(posted(request)))
    if attempt.form.is_bound:
        with attempt:
            webhook = services.add_webhook(access, values=attempt.values())
            messages.success(request, _("Added. Give the receiver its secret, then send a test."))
            return _back_to(access, webhook.external_id)
    return attempt.render_admin(
        "admin/webhooks/list.html",
        title=_("Webhooks"),
        rows=selectors.webhooks_with_failures(access),
    )


@event_page(Permission.MANAGE, post=True)
def webhook(request: HttpRequest, access: Access, webhook_id: str) -> HttpResponse:
    shown = selectors.webhook(access, webhook_id)
    form = WebhookForm(posted(request), initial=vars(shown))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            services.change_webhook(access, webhook_id=webhook_id, changes=attempt.values())
            messages.success(request, _("Saved."))
            return _back_to(access, webhook_id)
    page = paginate(request, shown.deliveries.order_by("-pk"), ROWS_SHOWN)
    response = attempt.render_admin(
        "admin/webhooks/detail.html",
        title=str(shown),
        webhook=shown,
        page=page,
        failing=shown.deliveries.failing().exists(),
        watched=(watched := request.GET.get("watch")),
    )
    waiting = any(row.message_id == watched and row.due_at and not row.failures for row in page)
    if waiting and shown.is_active and not form.is_bound:
        response["Refresh"] = "1"
    response["Cache-Control"] = "no-store"  # It shows the secret.
    return response


@event_button
def webhook_action(request: HttpRequest, access: Access, webhook_id: str) -> HttpResponse:
    back = _back_to(access, webhook_id)

    def act() -> HttpResponse:
        match request.POST.get("do"):
            case "test":
                test = services.send_test(access, webhook_id=webhook_id)
                return redirect(f"{back['Location']}?watch={test.message_id}")
            case "replay":
                message_id = request.POST.get("message", "")
                count = services.replay(access, webhook_id=webhook_id, message_id=message_id)
                messages.success(request, _("Messages to be sent again: %d.") % count)
            case "rotate":
                with confirming(request, _("Replace the secret?"), button=_("Replace the secret")):
                    services.rotate_secret(access, webhook_id=webhook_id)
                messages.success(request, _("The old secret works for another 24 hours."))
            case "pause" | "resume" as choice:
                changes = {"is_active": choice == "resume"}
                services.change_webhook(access, webhook_id=webhook_id, changes=changes)
            case "remove":
                with confirming(request, _("Remove this webhook?"), button=_("Remove")):
                    services.remove_webhook(access, webhook_id=webhook_id)
                return redirect("admin:webhooks", access.event.slug)
        return back

    return run_action(request, act, back=back["Location"])


def _back_to(access: Access, webhook_id: str) -> HttpResponse:
    return redirect("admin:webhook", access.event.slug, webhook_id)
