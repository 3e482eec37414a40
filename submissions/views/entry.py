from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from evenhand.core.errors import Invalid, NotFound
from evenhand.core.images import MAX_BYTES
from evenhand.core.markdown import render_markdown
from evenhand.core.times import override_request_time
from events.access import Access, Permission
from events.views import consents_first
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate
from submissions.content import form_fields
from submissions.fields import IMAGE_FIELDS, MAX_TEXT_LENGTH
from submissions.forms import DraftForm
from submissions.history import differences
from submissions.models import Attachment, Draft
from submissions.models.questions import ANSWER_PREFIX
from submissions.selectors import attachments, projects, teams
from submissions.services import images
from submissions.services.attachments import attach_file, detach_file
from submissions.services.drafts import EditConflict, restore_text, save_draft
from submissions.services.projects import submit_draft
from submissions.services.teams import start_entry
from submissions.services.window import require_open
from submissions.views.teams import team_context


@never_cache  # Going back must not bring up old text, which autosave would then store.
@event_page(Permission.ENTER, post=True)
@consents_first
def entry(request: HttpRequest, access: Access) -> HttpResponse:
    team = teams.own_team(access)
    if team is None and access.event.has_teams:
        messages.info(request, _("Start or join a team first. A team of one is fine."))
        return redirect("team", access.event.slug)
    draft = teams.draft_of(team) if team else teams.own_draft(access)
    form = DraftForm(posted(request), draft=draft)
    attempt, action = Attempt(request, form), request.POST.get("action")
    if form.is_bound:
        # One time for every step, so that storing pictures cannot make the team late.
        with attempt, override_request_time(require_open(access)):
            team = team or start_entry(access)
            _save_text(access, form)
            _save_files(request, access, form)
            _save_images(request, access, form)
            attempt.values()
            if action == "submit":
                project = submit_draft(access)
                number = project.latest.number
                return redirect("receipt", access.event.slug, project.external_id, number)
            if action != "autosave":
                messages.success(request, _("Your draft is saved."))
                return redirect(request.path)
        if action == "autosave":
            submitted = bool(team and teams.draft_of(team).is_submitted)
            return attempt.autosave_report(
                {"seen": form.data.get("seen")}, submitted=submitted, conflicts=form.conflicts
            )
    limits = {"max_images": images.MAX_IMAGES, "max_megabytes": MAX_BYTES // 2**20}
    context: dict[str, Any] = {"form": form, **limits, **team_context(access, team)}
    context["rows"] = form.content_rows(_files_by_field(access, context.get("draft", draft)))
    return render(request, "submissions/entry.html", context, status=attempt.status)


def _files_by_field(access: Access, draft: Draft) -> dict[str, Attachment | None]:
    files = attachments.by_hash(access, draft.team, draft.content)
    return {name: files.get(str(value)) for name, value in draft.content.items()}


def _save_text(access: Access, form: DraftForm) -> None:
    values = form.valid_values()
    try:
        save_draft(access, values=values, seen=form.seen_state())
    except EditConflict as conflict:
        values = {name: value for name, value in values.items() if name not in conflict.theirs}
        save_draft(access, values=values, seen=form.seen_state())
        form.show_conflict(conflict)
    form.mark_seen(values)


def _save_files(request: HttpRequest, access: Access, form: DraftForm) -> None:
    for name in form.file_names:
        question_id = name.removeprefix(ANSWER_PREFIX)
        try:
            for upload in request.FILES.getlist(name)[:1]:
                attach_file(access, question_id=question_id, upload=upload)
            if name not in request.FILES and (shown := request.POST.get(f"remove_{name}")):
                detach_file(access, question_id=question_id, sha256=shown)
        except Invalid as refusal:
            form.add_error(None, dict(refusal.errors))


def _save_images(request: HttpRequest, access: Access, form: DraftForm) -> None:
    for name in IMAGE_FIELDS:
        for image_id in request.POST.getlist(f"remove_{name}"):
            images.remove_image(access, image_id=image_id, only=name)
        for upload in request.FILES.getlist(name):
            try:
                images.add_image(access, upload=upload, as_thumbnail=name == "thumbnail")
            except Invalid as refusal:
                form.add_error(None, dict(refusal.errors))


@event_page(Permission.ENTER, post=True)
def history(request: HttpRequest, access: Access) -> HttpResponse:
    if teams.own_team(access) is None:
        return redirect("entry", access.event.slug)
    if text_id := request.POST.get("text"):
        restore_text(access, text_id=text_id)
        messages.success(request, _("The earlier text is back in your draft."))
        return redirect("entry", access.event.slug)
    page, fields = paginate(request, teams.earlier_texts(access), 20), form_fields(access.event)
    rows = [(text, fields.get(text.field)) for text in page]
    return render(request, "submissions/history.html", {"page": page, "rows": rows})


@event_page(Permission.ENTER, post=True)
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    return HttpResponse(render_markdown(request.POST.get("description", "")[:MAX_TEXT_LENGTH]))


@event_page(Permission.ENTER, Permission.MANAGE)
def receipt(request: HttpRequest, access: Access, project_id: str, number: int) -> HttpResponse:
    versions, fields = projects.versions(access, project_id), form_fields(access.event)
    for version in versions.filter(number=number):
        earlier = versions.filter(number=number - 1).first() if version.correction else None
        before = earlier.content if earlier else {}
        files = attachments.by_hash(access, version.project.team, before, version.details)
        context = {
            "version": version,
            "content": differences(fields, {}, version.content, files),
            "corrected": earlier and differences(fields, before, version.content, files),
            "now": timezone.now(),
        }
        return render(request, "submissions/receipt.html", context)
    raise NotFound
