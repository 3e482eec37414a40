from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from events.models import Role
from events.web.admin.scoping import ScopedAdmin, TrackFilter, access_of
from events.web.confirmation import confirming
from judging.models import Exclusion, Review
from judging.report.figures import score
from judging.services import assignments, exclusions


class ProjectTrackFilter(TrackFilter):
    path_to_track = "project__track"


@admin.register(Review)
class ReviewAdmin(ScopedAdmin[Review]):
    path_to_event = "round__event"
    csv_route = "api:scores_csv"
    fields = readonly_fields = (
        "judge",
        "project_version",
        "state",
        "given_marks",
        "mean",
        "given_answers",
        "feedback",
        "comment",
        "earlier",
        "submitted_at",
        "on_paper",
        "leave_out",
    )
    actions = ["unassign"]
    list_display = ["project", "judge", "round", "state", "is_focus", "mean", "submitted_at"]
    list_filter = ["state", ProjectTrackFilter, "on_paper"]
    ordering = ["project", "pk"]
    search_fields = ["judge__name", "judge__email", "project__version__title"]
    empty_message = _("No reviews yet. Assign them from the overview once entries are in.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        reviews = super().get_queryset(request).defer("project__version__description")
        return reviews.select_related("judge", "project__version").prefetch_related("round__rubric")

    @admin.action(description=_("Take back, if not started"))
    def unassign(self, request: HttpRequest, chosen: QuerySet[Review]) -> None:
        access, total = access_of(request), chosen.count()
        unstarted = list(chosen.filter(state=Review.State.ASSIGNED))
        with confirming(request, _("Take back these reviews?"), button=_("Take back")):
            access.warn_of(_("These leave their judges' lists"), unstarted)
            for review in unstarted:
                assignments.unassign(
                    access,
                    round_id=review.round.external_id,
                    judge_id=review.judge.external_id,
                    project_id=review.project.external_id,
                )
        if unstarted:
            messages.success(request, _("Reviews taken back: %d.") % len(unstarted))
        if staying := total - len(unstarted):
            message = _("Begun or set aside already, so not taken back: %d.")
            messages.warning(request, message % staying)

    @admin.display(description=_("earlier versions"))
    def earlier(self, review: Review) -> str:
        return render_to_string("judging/history.html", {"review": review})

    @admin.display(description=_("score"))
    def mean(self, review: Review) -> str | None:
        return None if (mean := review.score) is None else score(mean, review.round.rubric.out_of)

    @admin.display(description=_("answers"))
    def given_answers(self, review: Review) -> str:
        return render_to_string("judging/answers.html", {"answers": review.described_answers})

    @admin.display(description=_("marks"))
    def given_marks(self, review: Review) -> str:
        return review.described_marks

    @admin.display(description=_("rank without"))
    def leave_out(self, review: Review) -> str:
        judge: dict[str, str | int] = {
            "_changelist_filters": f"event={review.round.event.slug}",
            "round": review.round_id,
            "judge": review.judge_id,
        }
        choices = [
            ({**judge, "project_id": review.project.external_id}, _("This review")),
            (judge, _("Every review by this judge")),
        ]
        url = reverse("admin:judging_exclusion_add")
        links = [(url, urlencode(query), label) for query, label in choices]
        return format_html_join(
            " · ", '<a href="{}?{}">{}</a>', links if review.is_submitted else []
        )


class ExclusionForm(forms.ModelForm[Exclusion]):
    project_id = forms.CharField(
        label=_("Project id"),
        required=False,
        help_text=_("Leave empty to rank without any of this judge's reviews or comparisons."),
    )

    def validate_unique(self) -> None:
        """Skip the check, since the service treats a repeat as already done."""


@admin.register(Exclusion)
class ExclusionAdmin(ScopedAdmin[Exclusion]):
    allowed_writes = ("add", "delete")
    deletion_warning = _("The work that it left out counts again in the next ranking.")
    form = ExclusionForm
    list_display = ["judge", "project", "reason", "created_at"]
    list_select_related = ["judge", "project__version"]
    empty_message = _(
        "Every judge counts. To rank without one, or without what they said of one project, add "
        "an exclusion. Deleting it brings their work back."
    )

    def get_fields(self, request: HttpRequest, obj: Exclusion | None = None) -> list[Any]:
        return ["round", "judge", "project" if obj else "project_id", "reason"]

    def related_choices(self, request: HttpRequest) -> dict[str, QuerySet[Any]]:
        event = access_of(request).event
        return {
            "round": event.rounds.all(),
            "judge": event.people.filter(role=Role.JUDGE).order_by("name"),
            "project": event.projects.none(),
        }

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        latest = access_of(request).event.rounds.last()
        return {"round": latest, **super().get_changeform_initial_data(request)}

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Exclusion:
        return exclusions.exclude(
            access_of(request), round_id=values.pop("round"), judge_id=values.pop("judge"), **values
        )

    def delete_model(self, request: HttpRequest, obj: Exclusion) -> None:
        exclusions.restore(
            access_of(request), round_id=obj.round.external_id, exclusion_id=obj.external_id
        )
