from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from submissions.selectors import eligibility
from submissions.services.eligibility import reverse_ruling, rule

CASES_PER_PAGE = 25
RULINGS_SHOWN = 200


class RulingForm(forms.Form):
    """Each button's value names the decision and the entries: `merge prj_41 prj_07`."""

    decision = forms.RegexField(r"^(merge|keep|disqualify|withdraw|reverse)( [\w-]+){1,2}$")
    reason = forms.CharField(required=False, max_length=1000)


@event_page(Permission.MANAGE, post=True)
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    form = RulingForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values = attempt.values()
            _decide(access, *values["decision"].split(), reason=values["reason"])
            messages.success(request, _("Done. Teams see the rulings on their own entries."))
            return redirect(request.get_full_path())
    return admin_page(
        request,
        "admin/submissions/eligibility.html",
        attempt.status,
        title=_("Eligibility"),
        form=form,
        page=Paginator(eligibility.open_cases(access), CASES_PER_PAGE).get_page(
            request.GET.get("page")
        ),
        rulings=eligibility.rulings(access)[:RULINGS_SHOWN],
    )


def _decide(
    access: Access, kind: str, first: str, second: str | None = None, *, reason: str
) -> None:
    if kind == "reverse":
        reverse_ruling(access, ruling_id=first)
    else:
        rule(access, project_id=first, kind=kind, other_id=second, reason=reason)
