"""Whatever the pages and the admin can do, the API can do too."""

import pytest
from django.contrib import admin
from django.urls import URLResolver, get_resolver

from tests.api.document import json_body, operations
from tests.api.reach import services_called_by
from tests.isolation.routes import Targets
from tests.world import signed_in

# They sit among the services, but only check or compare.
CHANGE_NOTHING = ("require_", "fingerprint", "EditConflict.")
# What a page shows or does without a service, and the API route that has the same. A page need
# not be listed if that route has its name.
TWINS = {
    "home": "events",
    "gallery": "projects",
    "receipt": "versions",
    "entry_preview": "draft",
    "queue": "my_queue",
    "announcements": "own_announcements",
    "scorecard": "scorecards",
    "floor_phone": "floor_walk",
    "vote_results": "tally",
    "ballot_link": "ballot_passes",
    "public_keys": "signing_keys",
    "account_signup": "sign_up",
    "account_login": "sign_in",
    "mfa_authenticate": "sign_in",
    "account_logout": "token",
    "account_change_password": "password",
    "account_set_password": "password",
    "account_reset_password": "password_resets",
    "account_reset_password_done": "password_resets",
    "account_reset_password_from_key": "password_reset",
    "account_reset_password_from_key_done": "password_reset",
    "admin:index": "my_places",
    "admin:overview": "event",
    "admin:sponsor_cards": "sponsor_links",
    "admin:ceremony": "outcome",
    "admin:ceremony_script": "outcome",
    "admin:results_preview": "publish_event",
    "admin:scorecard_preview": "publish_event",
    "admin:run_diagnostics": "run",
    "admin:signed_results": "results_signature",
    "admin:table_cards": "tables",
    "admin:printed_badges": "badges",
    "admin:vote_slips": "vote_batch",
    "admin:restoring": "restore",
    "admin:audit_entry_changelist": "audit",
    "admin:portal_siteentry_changelist": "site_audit",
    "admin:submissions_project_changelist": "entries_csv",
    "admin:certificates_certificate_changelist": "certificates",
}
ONLY_FOR_BROWSERS = {
    *("accent", "image", "floor_asset", "floor_worker", "admin:jsi18n"),  # Files.
    *("cover", "medal"),
    *("admin:app_list", "healthz"),
    "ballot_leave",  # It forgets a cookie.
    # A mailed code opens a session. A program has a token, or gets one with a password.
    *("account_request_login_code", "account_confirm_login_code"),
    *("provider", "openid_connect_callback", "github_callback", "google_callback"),  # Likewise.
}
# The API routes that take each admin form's fields.
FORMS = {
    "events_user": "account",
    "events_event": "events",
    "events_track": "tracks",
    "events_prize": "prizes",
    "events_sponsor": "event_sponsors",
    "events_person": "people",
    "submissions_question": "questions",
    "submissions_team": "team extension",
    "judging_round": "rounds",
    "judging_exclusion": "exclusions",
    "judging_excludedspan": "spans",
}
FIELDS_RENAMED = {
    "is_superuser": "is_admin",
    "extended_until": "until",
    "extension_reason": "reason",
    "shortlisted": "shortlist",
    "project_id": "project",
    "round": "round_id",
}
FIELDS_WITH_A_ROUTE = {"logo_file", "remove_logo", "cover_file", "remove_cover"}


def views(patterns=None, namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from views(entry.url_patterns, inner)
        else:
            yield f"{namespace}{entry.name}", entry.callback


def actions_of(view):
    return {
        service
        for service in services_called_by(view)
        if not service.partition(":")[2].startswith(CHANGE_NOTHING)
    }


def pages():
    return {name: view for name, view in views() if not name.startswith("api:")}


def missing_from_the_api(*, without=""):
    routes = {route for route, *_ in operations()} - {without}
    offered = services_called_by(*(view for name, view in views() if name in routes))
    return {service for view in pages().values() for service in actions_of(view) - offered}


def test_every_service_that_a_page_or_the_admin_calls_is_called_by_an_operation():
    assert missing_from_the_api() == set()


@pytest.mark.parametrize(
    ("route", "service"),
    [
        ("api:team_link", "submissions.services.teams:replace_invite_link"),  # One of many buttons.
        ("api:mailing", "events.services.people:mail_invitations"),  # An admin action.
        ("api:extension", "submissions.services.teams:extend_deadline"),  # An admin form.
        ("api:span", "judging.pairwise.spans:restore_span"),  # Not among the services.
    ],
)
def test_taking_an_operation_away_is_noticed(route, service):
    assert missing_from_the_api(without=route) == {service}


def test_every_other_page_has_a_twin_in_the_api():
    api = {route.removeprefix("api:") for route, *_ in operations()}
    alone = {
        name
        for name, view in pages().items()
        if not actions_of(view) and TWINS.get(name, name.removeprefix("admin:")) not in api
    }
    assert alone == ONLY_FOR_BROWSERS
    assert TWINS.keys() <= pages().keys()


def test_every_field_of_an_admin_form_can_be_set_through_the_api(world):
    targets, browser, missing = Targets(world), signed_in(world.admin), set()
    admin.autodiscover()
    for model, model_admin in admin.site._registry.items():
        name = f"{model._meta.app_label}_{model._meta.model_name}"
        for page in {"add", "change"}.intersection(model_admin.allowed_writes):
            path = targets.path(f"admin:{name}_{page}", ["object_id"] if page == "change" else [])
            fields = browser.get(path).context["adminform"].form.fields.keys()
            wanted = {FIELDS_RENAMED.get(field, field) for field in fields - FIELDS_WITH_A_ROUTE}
            missing |= {f"{name}.{field}" for field in wanted - inputs_of(FORMS[name].split())}
    assert missing == set()


def inputs_of(wanted):
    return {
        name
        for route, _method, _path, about in operations()
        if route.removeprefix("api:") in wanted and (body := json_body(about))
        for name in [*body["properties"], *(given["name"] for given in about["parameters"])]
    }
