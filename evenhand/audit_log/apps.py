from importlib import import_module
from importlib.util import find_spec

from django.apps import AppConfig

from evenhand.routes import FEATURES


class AuditLogConfig(AppConfig):
    name = "evenhand.audit_log"

    def ready(self) -> None:
        """Register every action, so that jobs and commands read the log as pages do."""
        for name in filter(find_spec, (f"{feature}.actions" for feature in FEATURES)):
            import_module(name)
