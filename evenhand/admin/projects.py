from collections import defaultdict

from django.http import HttpRequest, HttpResponse

from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.pages import event_page
from submissions.admin.eligibility import RulingForm
from submissions.content import form_fields
from submissions.history import differences
from submissions.models import Content
from submissions.selectors import attachments, projects


@event_page(Permission.MANAGE)
def project(request: HttpRequest, access: Access, project_id: str) -> HttpResponse:
    """Show an entry's reviews, and its versions with what changed and who scored each."""
    found, fields = projects.project(access, project_id), form_fields(access.event)
    submitted = (
        found.reviews.submitted().select_related("judge", "round__rubric").order_by("round", "pk")
    )
    reviews = defaultdict(list)
    for review in submitted:
        reviews[review.project_version_id].append(review)
    history = []
    before: Content = {}
    versions = projects.versions(access, project_id)
    files = attachments.by_hash(access, found.team, *(version.details for version in versions))
    for version in versions:
        changes = list(differences(fields, before, version.content, files))
        history.append({"version": version, "changes": changes, "reviews": reviews[version.pk]})
        before = version.content
    return admin_page(
        request,
        "admin/project.html",
        title=str(found),
        project=found,
        questions=access.event.questions.all(),
        reviews=submitted,
        form=RulingForm(),
        others=access.event.projects.in_judging()
        .exclude(pk=found.pk)
        .order_by("version__title")
        .values_list("external_id", "version__title", "team__name"),
        history=history[::-1],
        rulings=projects.rulings_for(access, found.team),
    )
