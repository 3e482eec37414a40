from django.apps import AppConfig


class CertificatesConfig(AppConfig):
    name = "evenhand.certificates"

    def ready(self) -> None:
        from evenhand.certificates.issuing import update_after_publishing
        from evenhand.certificates.results import record_signature
        from evenhand.results.services.publishing import AFTER_PUBLISHING, FOR_EACH_VERSION

        FOR_EACH_VERSION.append(record_signature)
        AFTER_PUBLISHING.append(update_after_publishing)
