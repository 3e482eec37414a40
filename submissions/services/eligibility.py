from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import validate
from events.access import Access, Permission
from events.selectors import by_id
from submissions import actions
from submissions.models import Project, Ruling, Status
from submissions.selectors.eligibility import rulings

STATUS_AFTER: dict[str, str] = {
    Ruling.Kind.DISQUALIFY: Status.DISQUALIFIED,
    Ruling.Kind.WITHDRAW: Status.WITHDRAWN,
}


def create_ruling(
    access: Access, *, project_id: str, kind: str, other_id: str | None = None, reason: str
) -> Ruling:
    """Rule on a project, or on a pair. A pair is merged under the earlier project's id."""
    with access.writing(Permission.MANAGE) as log:
        projects = access.event.projects.all()
        project = by_id(projects, project_id)
        other = by_id(projects, other_id) if other_id and kind not in STATUS_AFTER else None
        if other == project or (kind == Ruling.Kind.MERGE and not other):
            raise Invalid({"other": [_("Name the other entry.")]})
        if other:
            other, project = sorted([project, other], key=lambda p: (p.submitted_at, p.external_id))
        if earlier := project.rulings.filter(kind=kind, other=other).first():
            return earlier
        involved = {row.pk for row in (project, other) if row}
        if projects.in_judging().filter(pk__in=involved).count() < len(involved):
            raise Conflict(_("That entry is not in judging."), code="not_in_judging")
        ruling = Ruling(
            event=access.event, project=project, kind=kind, other=other, reason=reason.strip()
        )
        validate(ruling)
        ruling.save()
        if kind == Ruling.Kind.MERGE:
            if project.copies.exists():
                raise Conflict(_("Reverse the merges into %s first.") % project, code="has_copies")
            project.duplicate_of = other
            project.save(update_fields=["duplicate_of"])
        elif kind in STATUS_AFTER:
            _set_status(project, STATUS_AFTER[kind])
        log.record(actions.RULED, project=project.external_id, decision=kind, note=reason)
    return ruling


def reverse_ruling(access: Access, *, ruling_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        ruling = by_id(rulings(access), ruling_id)
        project = ruling.project
        if ruling.kind == Ruling.Kind.MERGE:
            project.duplicate_of, project.status = None, Status.SUBMITTED
            project.save(update_fields=["duplicate_of", "status"])
        elif ruling.kind in STATUS_AFTER:
            _set_status(project, Status.SUBMITTED)
        ruling.delete()
        log.record(actions.RULING_REVERSED, project=project.external_id, decision=ruling.kind)


def _set_status(project: Project, status: str) -> None:
    """Set the status of a project and of the copies that are merged into it."""
    Project.objects.filter(Q(pk=project.pk) | Q(duplicate_of=project)).update(status=status)
