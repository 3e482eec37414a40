from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenhand.core.models import max_length
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from submissions.models import Ruling
from submissions.selectors import eligibility
from submissions.services.eligibility import create_ruling, reverse_ruling

CASES_PER_PAGE = 25
RULINGS_SHOWN = 200


class RulingForm(forms.Form):
    """A ruling. The button's value names the decision and the projects: `merge prj_41 prj_07`."""

    decision = forms.RegexField(r"^(merge|keep|disqualify|withdraw|reverse)( [\w-]+){1,2}$")
    other = forms.SlugField(required=False)  # The second project, where it is picked from a list.
    reason = forms.CharField(required=False, max_length=max_length(Ruling, "reason"))


@event_page(Permission.MANAGE, post=True)
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    form = RulingForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values = attempt.values()
            kind, first, *others = values["decision"].split()
            if kind == "reverse":
                reverse_ruling(access, ruling_id=first)
            else:
                ids = {"project_id": first, "other_id": next(iter(others), values["other"])}
                create_ruling(access, **ids, kind=kind, reason=values["reason"])
            messages.success(request, _("Done. Teams see the rulings on their own entries."))
            return redirect(request.get_full_path())
    cases = Paginator(eligibility.open_cases(access), CASES_PER_PAGE)
    return admin_page(
        request,
        "admin/submissions/eligibility.html",
        attempt.status,
        title=_("Eligibility"),
        form=form,
        page=cases.get_page(request.GET.get("page")),
        rulings=eligibility.rulings(access)[:RULINGS_SHOWN],
    )
