from django.apps import AppConfig


class CertificatesConfig(AppConfig):
    name = "evenhand.certificates"

    def ready(self) -> None:
        from evenhand.certificates.issuing import follow_results
        from evenhand.certificates.results import record_signature
        from evenhand.results.services.publishing import AFTER_PUBLISHING

        AFTER_PUBLISHING.append(record_signature)
        AFTER_PUBLISHING.append(
            lambda log, publication, signer: follow_results(publication.round.event)
        )
