from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.selectors import by_id
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from submissions.content import answer_field, as_on_a_page
from submissions.fields import AttachmentField
from submissions.models import Project, Question
from submissions.selectors import projects
from submissions.services.attachments import correct_file
from submissions.services.corrections import MAX_REASON, correct_answer


class CorrectionForm(forms.Form):
    def __init__(self, *given: Any, project: Project, question: Question) -> None:
        super().__init__(*given)
        field = as_on_a_page(answer_field(question))
        if isinstance(field, AttachmentField):
            field = forms.FileField(
                label=field.label, help_text=field.help_text, widget=field.widget
            )
        else:
            field.initial = project.latest.details.get(question.key)
        reason = forms.CharField(
            label=_("Reason"),
            max_length=MAX_REASON,
            help_text=_("Whoever sent the entry reads it, and it goes into the audit log."),
        )
        self.fields = {question.key: field, "reason": reason}


@event_page(Permission.MANAGE, post=True)
def correction(
    request: HttpRequest, access: Access, project_id: str, question_id: str
) -> HttpResponse:
    project = projects.project(access, project_id)
    question = by_id(access.event.questions.all(), question_id)
    form = CorrectionForm(
        posted(request), request.FILES or None, project=project, question=question
    )
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values, ids = attempt.values(), {"project_id": project_id, "question_id": question_id}
            given, reason = values[question.key], values["reason"]
            if question.kind == Question.Kind.FILE:
                after = correct_file(access, **ids, upload=given, reason=reason)
            else:
                after = correct_answer(access, **ids, answer=given, reason=reason)
            if after.latest == project.latest:
                messages.info(request, _("That was its answer already, so nothing has changed."))
            else:
                messages.success(request, _("Corrected, as version %d.") % after.latest.number)
            return redirect("admin:project", access.event.slug, project_id)
    title = _("Correct an answer of %s") % project
    return attempt.render_admin("admin/submissions/correction.html", title=title, project=project)
