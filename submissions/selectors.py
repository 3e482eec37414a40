from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import Forbidden, Hidden, NotFound
from events.access import Access, May
from submissions.models import Project, Status


def gallery(access: Access, *, track_id: str | None = None) -> QuerySet[Project]:
    access.require(May.VIEW)
    if not (access.event.gallery_is_open or access.manages):
        raise Hidden(_("Entries appear when submissions close."), code="gallery_not_open")
    projects = _with_content(access.event.projects.in_judging())
    return projects.filter(track__external_id=track_id) if track_id else projects


def project(access: Access, project_id: str) -> Project:
    access.require(May.VIEW)
    projects = _with_content(access.event.projects.filter(external_id=project_id))
    for found in projects.select_related("duplicate_of"):
        public = access.event.gallery_is_open and found.status == Status.SUBMITTED
        if public or access.manages or _is_own(access, found):
            return found
    raise NotFound if access.manages else Hidden


def own_projects(access: Access) -> QuerySet[Project]:
    return _with_content(access.event.projects.filter(team__members=access.member(May.ENTER)))


def own_project(access: Access, project_id: str) -> Project:
    for found in own_projects(access).filter(external_id=project_id):
        return found
    raise Forbidden


def _is_own(access: Access, project: Project) -> bool:
    return access.enters and own_projects(access).filter(pk=project.pk).exists()


def _with_content(projects: QuerySet[Project]) -> QuerySet[Project]:
    return projects.select_related("version", "team", "track").order_by("pk")
