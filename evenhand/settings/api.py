from evenhand.settings import reading
from evenhand.settings.installation import PROXY_COUNT

# Private networks that webhooks may reach, besides the public internet.
WEBHOOK_NETWORKS = (
    reading.read("EVENHAND_WEBHOOK_NETWORKS", reading.networks, like="10.0.5.0/24,127.0.0.1") or []
)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "events.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["events.web.api.permissions.DeclaredPermission"],
    "DEFAULT_PARSER_CLASSES": ["evenhand.core.api.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "evenhand.core.api.IgnoreAccept",
    "DEFAULT_FILTER_BACKENDS": ["events.web.api.filters.FilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "evenhand.core.api.Pagination",
    "PAGE_SIZE": 50,
    "DEFAULT_SCHEMA_CLASS": "events.web.api.schema.DeclaredSchema",
    "EXCEPTION_HANDLER": "events.web.api.errors.problem_response",
    "COERCE_DECIMAL_TO_STRING": False,
    "NUM_PROXIES": PROXY_COUNT,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Evenhand",
    "VERSION": "1",
    "DESCRIPTION": (
        "Everything that the pages and the admin can do. Send a token from your account page as "
        "`Authorization: Bearer …`. Errors are RFC 9457 problem documents with a stable `code`."
    ),
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "events.web.api.problem_schema.add_problems",
        "events.web.api.sections.add_sections",
        "evenhand.api.examples.add_examples",
    ],
    # Not the session: the reference would ask for its cookie, which a page cannot set.
    "AUTHENTICATION_WHITELIST": [
        "events.accounts.authentication.BearerAuthentication",
        "judging.floor.api.phone.BadgeAuthentication",
    ],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "Asked": "events.models.events.Asked",
        "RulingKind": "submissions.models.Ruling.Kind",
        "FileKind": "evenhand.imports.options.KINDS",
        "TokenScope": "events.models.ApiToken.Scope",
        "RoundScope": "judging.models.Round.Scope",
        "DeliveryState": "events.webhooks.models.Delivery.State",
        "RoundMode": "judging.models.Round.Mode",
        "RoundMethodEnum": "judging.models.Round.Method",
        "RoundDuplicatesEnum": "judging.models.Round.Duplicates",
        "CertificateKind": "evenhand.certificates.models.Certificate.Kind",
        "Validity": "evenhand.certificates.validity.Validity",
        "ClusterSign": "voting.evidence.Sign",
        "PrizeKind": "events.models.Prize.Kind",
        "FundingVerdict": "evenhand.results.funding.proposal.Verdict",
        "PrizeState": "evenhand.results.outcome.State",
        "TapKind": "judging.floor.models.Tap.Kind",
        "TapStatus": "judging.floor.models.Tap.Status",
        "VoteMode": "voting.models.Poll.Mode",
        "VoteMethod": "voting.models.Poll.Method",
        "VerdictKind": "voting.models.Verdict.Kind",
    },
}
