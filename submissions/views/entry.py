from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from evenhand.core.errors import Invalid, NotFound
from evenhand.core.markdown import render_markdown
from events.access import Access, Permission
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from submissions.content import form_fields
from submissions.fields import IMAGE_FIELDS, MAX_TEXT_LENGTH
from submissions.forms import EntryForm
from submissions.history import differences
from submissions.selectors import projects, teams
from submissions.services import entries, images
from submissions.services.drafts import EditConflict, save_draft
from submissions.services.window import require_open
from submissions.views.teams import team_context


@never_cache  # Going back must not bring up old text, which autosave would then store.
@event_page(Permission.ENTER, post=True)
def entry(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "HEAD":  # The page asks this before each submit, to check the session.
        return HttpResponse()
    team = teams.own_team(access)
    if team is None:
        messages.info(request, _("Start or join a team first. A team of one is fine."))
        return redirect("team", access.event.slug)
    form = EntryForm(posted(request), draft=teams.draft_of(team))
    attempt, action = Attempt(request, form), request.POST.get("action")
    if form.is_bound:
        with attempt:
            # One moment for every step, so that resizing pictures cannot make the team late.
            at = require_open(access)
            _save_text(access, form, at, reveal_conflicts=action != "autosave")
            _save_images(request, access, form, at)
            attempt.values()
            if action == "submit":
                project = entries.submit_draft(access, at=at)
                return redirect(
                    "receipt", access.event.slug, project.external_id, project.latest.number
                )
            if action != "autosave":
                messages.success(request, _("Your draft is saved."))
                return redirect(request.path)
        if action == "autosave":
            submitted = teams.draft_of(team).is_submitted
            return attempt.autosave_report(seen=form.data.get("seen"), submitted=submitted)
    context = {"form": form, **team_context(access, team)}
    return render(request, "submissions/entry.html", context, status=attempt.status)


def _save_text(access: Access, form: EntryForm, at: datetime, *, reveal_conflicts: bool) -> None:
    values = form.sound_values()
    try:
        save_draft(access, values=values, seen=form.what_was_seen(), at=at)
    except EditConflict as conflict:
        values = {name: value for name, value in values.items() if name not in conflict.theirs}
        save_draft(access, values=values, seen=form.what_was_seen(), at=at)
        if reveal_conflicts:
            form.show_conflict(conflict)
        else:
            for name in conflict.theirs:
                form.add_error(
                    name, _("A teammate has changed this too. Press Save draft to compare.")
                )
    form.has_now_seen(values)


def _save_images(request: HttpRequest, access: Access, form: EntryForm, at: datetime) -> None:
    steps: list[Callable[..., object]] = [
        partial(images.remove_image, image_id=image) for image in request.POST.getlist("remove")
    ]
    steps += [
        partial(images.add_image, upload=upload, as_thumbnail=name == "thumbnail")
        for name in IMAGE_FIELDS
        for upload in request.FILES.getlist(name)
    ]
    for step in steps:
        try:
            step(access, at=at)
        except Invalid as refusal:
            for name, texts in refusal.errors.items():
                form.add_error(name, ValidationError(texts))


@event_page(Permission.ENTER, post=True)
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    return HttpResponse(render_markdown(request.POST.get("description", "")[:MAX_TEXT_LENGTH]))


@event_page(Permission.ENTER, Permission.MANAGE)
def receipt(request: HttpRequest, access: Access, project_id: str, number: int) -> HttpResponse:
    for version in projects.versions(access, project_id).filter(number=number):
        content = differences(form_fields(access.event), {}, version.content)
        context = {"version": version, "content": content, "now": timezone.now()}
        return render(request, "submissions/receipt.html", context)
    raise NotFound
