from django.apps import AppConfig


class CertificatesConfig(AppConfig):
    name = "evenhand.certificates"

    def ready(self) -> None:
        from evenhand.certificates.evidence import hash_of_run
        from evenhand.certificates.issuing import update_after_publishing
        from evenhand.certificates.results import record_signature
        from evenhand.results.services import publishing

        publishing.BEFORE_LOCKING.append(hash_of_run)
        publishing.FOR_EACH_VERSION.append(record_signature)
        publishing.AFTER_PUBLISHING.append(update_after_publishing)
