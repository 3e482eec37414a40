from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class JudgingConfig(AppConfig):
    name = "judging"
    verbose_name = _("Judging")

    def ready(self) -> None:
        from events.deadlines import DEADLINE_CHECKS
        from events.grants import RULES
        from events.services.people import AFTER_CLAIM
        from judging.attachments import judges_project
        from judging.deadlines import round_objection
        from judging.grants import ROUND_RULE
        from judging.services.conflicts import bar_from_own_teams
        from submissions.selectors.attachments import JUDGES_PROJECT

        RULES.append(ROUND_RULE)
        DEADLINE_CHECKS.append(round_objection)
        AFTER_CLAIM.append(bar_from_own_teams)
        JUDGES_PROJECT.append(judges_project)
