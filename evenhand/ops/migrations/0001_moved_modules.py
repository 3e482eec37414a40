"""Rewrites the dotted paths that queued jobs and open sessions store."""

from django.apps.registry import Apps
from django.core import signing
from django.db import migrations

JOBS = {
    "evenhand.portal.archive.uploads.restore_upload": "evenhand.archives.uploads.restore_upload",
    "evenhand.portal.arrivals.jobs.work_on": "evenhand.imports.jobs.process_import",
    "evenhand.portal.arrivals.services.forget": "evenhand.imports.services.delete_expired_import",
    "evenhand.portal.certificates.issuing.continue_issuing": "evenhand.certificates.issuing.continue_issuing",
    "judging.floor.services.focusing.focus_on_the_floor": "judging.services.focus.focus_in_background",
    "judging.selectors.prospects.refresh_prospects": "judging.selectors.outlook.refresh_outlook",
}
OLD_BACKEND = "events.authentication.PasswordBackend"
NEW_BACKEND = "events.accounts.authentication.PasswordBackend"
SESSION_SALT = "django.contrib.sessions.SessionStore"


def move_jobs(apps: Apps, schema_editor: object) -> None:
    jobs = apps.get_model("django_tasks_database", "DBTaskResult").objects
    jobs.filter(queue_name="mail").delete()  # Their messages are now sent without a job.
    for old, new in JOBS.items():
        jobs.filter(task_path=old).update(task_path=new)


def move_sessions(apps: Apps, schema_editor: object) -> None:
    sessions = apps.get_model("sessions", "Session").objects
    for session in sessions.iterator():
        try:
            data = signing.loads(session.session_data, salt=SESSION_SALT)
        except signing.BadSignature:
            continue  # Django would not open it either.
        if data.get("_auth_user_backend") == OLD_BACKEND:
            data["_auth_user_backend"] = NEW_BACKEND
            session.session_data = signing.dumps(data, salt=SESSION_SALT, compress=True)
            session.save(update_fields=["session_data"])


class Migration(migrations.Migration):
    dependencies = [
        ("django_tasks_database", "0018_rename_succeeded_status"),
        ("sessions", "0001_initial"),
    ]

    operations = [migrations.RunPython(move_jobs), migrations.RunPython(move_sessions)]
