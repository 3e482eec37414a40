from django.urls import path

from evenhand.certificates import admin, api, selectors, views
from evenhand.core.routes import Routes
from events.web.api.base import csv_view

# A certificate's code is called `token`, which keeps it out of the log of refusals.
routes = Routes(
    pages=[
        path("certificates/<slug:token>/", views.certificate, name="certificate"),
        path("verify/", views.verify, name="verify_record"),
        path("verify/keys.pem", views.public_keys, name="public_keys"),
    ],
    event_pages=[
        path("certificates/", views.own_certificates, name="own_certificates"),
        path("results/signature/", views.results_signature, name="results_signature"),
    ],
    api=[
        path("certificates/<slug:token>", api.CertificateCheck.as_view(), name="certificate"),
        path(
            "certificates/<slug:token>/record",
            api.CertificateFile.as_view(),
            name="certificate_record",
        ),
        path("verification", api.RecordVerification.as_view(), name="verify_record"),
        path("signing-keys", api.SigningKeys.as_view(), name="signing_keys"),
    ],
    event_api=[
        path("certificates", api.CertificateList.as_view(), name="certificates"),
        path("certificates.csv", csv_view(selectors.certificates_csv), name="certificates_csv"),
        path("certificates/issuance", api.CertificateIssuance.as_view(), name="issuance"),
        path(
            "certificates/<slug:certificate_id>/revocation",
            api.CertificateRevocation.as_view(),
            name="revocation",
        ),
        path("my/certificates", api.OwnCertificates.as_view(), name="own_certificates"),
        path("results/signature", api.ResultsSignature.as_view(), name="results_signature"),
        path("results/bundle", api.ResultsBundle.as_view(), name="results_bundle"),
    ],
    admin=[path("signing-keys/", admin.signing_keys, name="signing_keys")],
    event_admin=[
        path("issue-certificates/", admin.issue, name="issue_certificates"),
        path("certificates/<slug:certificate_id>/", admin.certificate, name="certificate"),
        path("signed-results/", admin.signed_results, name="signed_results"),
        path("rounds/<slug:round_id>/versions/<int:number>/sign/", admin.sign, name="sign_results"),
    ],
)
