from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class JudgingConfig(AppConfig):
    name = "judging"
    verbose_name = _("Judging")

    def ready(self) -> None:
        from events.deadlines import OBJECTIONS
        from events.grants import RULES
        from judging.deadlines import round_objection
        from judging.grants import ROUND_RULE

        RULES.append(ROUND_RULE)
        OBJECTIONS.append(round_objection)
