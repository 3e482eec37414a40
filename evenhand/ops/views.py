from dataclasses import asdict
from functools import cache

from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from evenhand.ops.probe import ProbeResult, is_probe
from evenhand.ops.starting import unwritable_paths


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Answer 200 while the disk takes writes and the database has every migration."""
    if is_probe(request):
        return JsonResponse(asdict(ProbeResult.of(request)))
    if unwritable_paths():
        return HttpResponse("the disk takes no writes\n", status=503, content_type="text/plain")
    try:
        applied = MigrationRecorder(connection).migration_qs.values_list("app", "name")
        ready = _latest_migrations() <= set(applied)
    except DatabaseError:
        ready = False
    text, status = ("ok", 200) if ready else ("the database is not ready", 503)
    return HttpResponse(f"{text}\n", status=status, content_type="text/plain")


@cache
def _latest_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())
