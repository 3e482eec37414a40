from django.apps import AppConfig


class SubmissionsConfig(AppConfig):
    name = "submissions"

    def ready(self) -> None:
        from events.services.people import AFTER_RENAME
        from submissions.services.teams import follow_name

        AFTER_RENAME.append(follow_name)
