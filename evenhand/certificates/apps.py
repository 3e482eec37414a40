from django.apps import AppConfig

from evenhand.results import hooks


class CertificatesConfig(AppConfig):
    name = "evenhand.certificates"

    def ready(self) -> None:
        hooks.BEFORE_LOCKING.append("evenhand.certificates.evidence.hash_of_run")
        hooks.FOR_EACH_VERSION.append("evenhand.certificates.results.record_signature")
        hooks.AFTER_PUBLISHING.append("evenhand.certificates.issuing.update_after_publishing")
