"""Every action of the pages and the admin asks first, can be undone, or destroys nothing.

The first test walks the routes to the services behind them, so a new one fails until it is listed.
"""

from typing import NamedTuple

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from audit.models import Entry
from evenhand.imports.models import FileImport
from evenhand.results.models import Decision
from events.models import Role
from submissions.models import Membership
from tests.api.test_parity import actions_of, pages
from tests.isolation.routes import Targets, all_routes
from tests.world import Api, agreed, body, signed_in


class Press(NamedTuple):
    service: str
    route: str
    form: dict
    says: str
    who: str = "organizer"


def change(**fields):
    return {"change": fields}


def on_chosen(action, rows):
    return {"action": action, "_selected_action": lambda world: [row.pk for row in rows(world)]}


def unstarted(world):
    return world.judge.reviews.filter(state="assigned")


def tables_file(world):
    return SimpleUploadedFile("tables.csv", b"Project,Table\nKite,7\nLoaf,8\n")


def decided_prize(world):
    prize = world.event.prizes.get_or_create(external_id="jury", name="Jury")[0]
    Decision.objects.get_or_create(prize=prize, kind="panel", winners=["kite"], chosen=[])
    return prize.external_id


def team(action, person=""):
    return {"action": action, "person": person}


ASK = [
    Press("remove_member", "team", team("leave"), "Teammate becomes captain.", "participant"),
    Press("remove_member", "team", team("remove", "teammate"), "Teammate loses", "participant"),
    Press(
        "transfer_captaincy",
        "team",
        team("hand_over", "teammate"),
        "Teammate becomes",
        "participant",
    ),
    Press("replace_invite_link", "team", team("new_link"), "join Team kite", "participant"),
    Press("retract_project", "team", team("retract"), "Kite leaves the gallery", "participant"),
    Press("delete_comment", "comment", {"delete": ""}, "It flies.", "rival"),
    Press("revoke_token", "revoke_token", {}, "stop working", "judge"),
    Press(
        "update_event",
        "admin:events_event_change",
        change(submissions_close="2020-01-01T10:00"),
        "close at once",
    ),
    Press(
        "mail_invitations",
        "admin:events_person_changelist",
        on_chosen("mail_invitations", lambda w: [w.invited, w.judge]),
        "by mail (1): Invited.",
    ),
    Press(
        "reset_place",
        "admin:events_person_changelist",
        on_chosen("reset_places", lambda w: [w.judge, w.peer]),
        "(2): Judge, Peer.",
    ),
    Press(
        "update_person",
        "admin:events_person_change",
        change(email="new@example.org"),
        "invited@people.example stops working",
    ),
    Press("remove_person", "admin:events_person_delete", {}, "Invited loses their place"),
    Press("Catalogue.remove", "admin:events_prize_delete", {}, "cannot be undone"),
    Press("remove_round", "admin:judging_round_delete", {}, "from their judges: 1."),
    Press(
        "update_round",
        "admin:judging_round_change",
        change(mode="pairwise"),
        "from their judges: 1.",
    ),
    Press("restore", "admin:judging_exclusion_delete", {}, "counts again"),
    Press(
        "unassign",
        "admin:judging_review_changelist",
        on_chosen("unassign", unstarted),
        "(1): Judge: Mend.",
    ),
    Press("relieve_judge", "admin:relieve", {}, "from Judge (1): Mend."),
    Press(
        "announce",
        "admin:announcements",
        {"audience": "judges", "subject": "Hi, {name}"},
        "reads: “Hi, Judge”",
    ),
    Press("withdraw_announcement", "admin:withdraw_announcement", {}, "leaves everybody"),
    Press("make_link", "admin:sponsor_links", {"replace": "maps"}, "now stops working"),
    Press("remove_link", "admin:sponsor_links", {"remove": "maps"}, "notes are deleted: 1."),
    Press("draw_lottery", "admin:lottery", {}, "never again, among (2): Kite, Loaf."),
    Press("cancel_pool", "admin:lottery", {"cancel": ""}, "its amounts (2): Kite, Loaf."),
    Press(
        "withdraw_decision",
        "admin:awards",
        {"action": "undo", "prize": decided_prize},
        "no longer chosen (1): Kite.",
    ),
    Press("remind_judges", "admin:remind", {}, "by mail (1): Judge."),
    Press("revoke_badge", "admin:badges", {"revoke": "judge"}, "badge of Judge stops"),
    Press("issue_badges", "admin:badges", {"judge": "judge", "days": 3}, "working (1): Judge."),
    Press(
        "settle_held",
        "admin:floor_taps",
        {"tap": lambda w: w.round.taps.get(key="late").pk},
        "never count: 1.",
    ),
    Press(
        "remove_paper_row",
        "admin:floor_taps",
        {"remove": lambda w: w.round.taps.get(key="row").pk},
        "What Peer wrote about Kite stops counting.",
    ),
    Press("import_tables", "admin:tables", {"file": tables_file}, "present tables (1): Kite."),
    Press("rotate_secret", "admin:webhook_button", {"do": "rotate"}, "within 24 hours"),
    Press("remove_webhook", "admin:webhook_button", {"do": "remove"}, "its log is deleted"),
    Press("discard_import", "admin:discard_import", {}, "its report are deleted"),
    Press("close_poll", "admin:vote", {"close": ""}, "they had until"),
    Press("cancel_codes", "admin:vote_cancel_codes", {}, "people hold: 1."),
    Press("remove_poll", "admin:vote_settings", {"remove": ""}, "stop working: 1."),
    Press("issue_certificates", "admin:issue_certificates", {"send_mail": "on"}, "up to 7 people"),
    Press("rotate_signing_key", "admin:signing_keys", {}, "never sign again", "admin"),
]
# Each has a page of its own that shows what it will do, with the button under that.
PREVIEWED = """assign_reviews revise_rubric confirm_import erase_account recuse disclose
    open_meeting"""
# These need an event that is ready, so tests/results/test_asking.py presses them.
PUBLISH = "publish publish_round publish_vote"
# Typing it all in again is no way back: what deletes typed work belongs in ASK.
UNDONE_BY = {
    "assign_by_hand": "unassign",
    "send_focus_batch": "unassign",
    "give_back_reviews": "relieve_judge",
    "create_ruling": "reverse_ruling",
    "reverse_ruling": "create_ruling",
    "settle_conflict": "forget_conflict",
    "forget_conflict": "settle_conflict",
    "exclude": "restore",
    "exclude_span": "restore_span",
    "restore_span": "exclude_span",
    "record_verdict": "reverse_verdict",
    "reverse_verdict": "record_verdict",
    "revoke": "reinstate",
    "reinstate": "revoke",
    "remove_image": "add_image",
    "detach_file": "attach_file",
    "reopen": "publish",
    "hold_tie_break": "remove_round",
    "remove_guest": "restore",
    "fix_pool": "cancel_pool",
    "close_meeting": "open_meeting",
    "add_second_factor": "remove_second_factor",
    "remove_second_factor": "add_second_factor",
    "make_links": "remove_link",
    "decide_prize": "withdraw_decision",
    "follow_score_order": "withdraw_decision",
    "settle_by_tie_break": "withdraw_decision",
}
# Doing it again with the earlier value undoes it.
SETTINGS = """decide_funding set_budget
    Catalogue.change change_ballot change_options change_webhook correct_team_name
    choose edit_comment extend_deadline moderate_comment rename_team reorder_prizes restore_text
    save_draft save_notes save_review set_archived set_sharing set_stage make_sheets
    set_logo set_on_floor set_phase set_tables set_up_poll update_account update_profile
    set_cover set_sponsor_logo attach_file change_consents change_address
    replace_recovery_codes correct_answer correct_file"""
ONLY_ADD = """add_budget add_levels start_entry
    walk_in
    Catalogue.add accept_invitation add_comment add_image add_person add_round add_webhook
    claim_place clone_event create_event create_team enter_score_sheet issue_codes issue_token
    join_team mail_link number_tables rank_round register replay report_comment restore_team
    rank_rounds send_test sign_publication spend_code submit_draft upload_file"""
ONLY_READ = """editable_round Catalogue.rows own_comment practise preview_assignments preview_rubric
    readable_comment recovery_codes_left tie_breaks_for"""


def services_of(view):
    names = (service.partition(":")[2] for service in actions_of(view))
    return {name for name in names if not name.rpartition(".")[2].startswith("_")}


def test_every_action_is_accounted_for():
    offered = {service for view in pages().values() for service in services_of(view)}
    listed = {press.service for press in ASK} | set(UNDONE_BY)
    listed |= set(f"{PREVIEWED} {PUBLISH} {SETTINGS} {ONLY_ADD} {ONLY_READ}".split())
    assert offered == listed
    assert set(UNDONE_BY.values()) <= offered
    assert [p for p in ASK if p.service not in services_of(pages()[p.route])] == []


@pytest.fixture
def targets(world, settings):
    settings.MAIL_CONFIGURED = True
    targets = Targets(world)
    world.invited = targets.rows["events_person"] = world.event.people.get(external_id="invited")
    Membership.objects.create(team=world.kite.team, person=world.person("teammate", "participant"))
    targets.rows["judging_round"].reviews.create(judge=world.peer, project=world.kite)
    world.event.verdicts.all().delete()
    world.event.ballots.all().delete()
    return targets


def filled_in(client, path, world, form):
    """The press's form. For an admin's change form, that is the page's with the changes."""
    if "change" not in form:
        return {name: value(world) if callable(value) else value for name, value in form.items()}
    shown = client.get(path).context["adminform"].form
    values = {field.html_name: field.value() for field in shown}
    values = {name: v for name, v in values.items() if v is not None and v is not False}
    initial = {f"initial-{name}": value for name, value in values.items()}
    return values | initial | form["change"]


def logged():
    """What has been written. Forgetting a file is the one action that is not logged."""
    return Entry.objects.exclude(action="request.refused").count() - FileImport.objects.count()


@pytest.mark.parametrize("press", ASK, ids=lambda press: press.service)
def test_it_says_what_it_will_do_and_does_it_only_once_agreed(world, targets, press):
    client = signed_in(getattr(world, press.who))
    path = targets.path(press.route, all_routes()[press.route])
    before = logged()

    def send(**more):
        return client.post(path, filled_in(client, path, world, press.form) | more)

    question = send()
    assert press.says in body(question)
    assert "&lt;" not in body(question)
    assert "Something changed" in body(send(confirmed="other"))
    assert logged() == before

    assert send(confirmed=question.context["asked"].digest).status_code == 302
    assert logged() > before


def test_a_yes_to_what_is_no_longer_true_is_asked_for_again(world):
    client = signed_in(world.organizer)
    question = client.post("/admin/event/hack/rounds/main/judges/judge/relieve/")
    Api(world.judge).put(
        "/api/v1/events/hack/rounds/main/reviews/mend", {"marks": {"impact": 2}, "submit": False}
    )

    again = agreed(client, question)
    assert "Their drafts of these stop counting (1): Mend." in body(again)
    assert world.judge.reviews.get(project=world.mend).state == "draft"


@pytest.mark.parametrize(
    ("referer", "back"),
    [("http://testserver/admin/", "http://testserver/admin/"), ("https://example.org/", "/")],
)
def test_no_leads_back_within_the_site(world, referer, back):
    path = f"/admin/events/person/{world.person('spare', Role.JUDGE).pk}/delete/"
    question = signed_in(world.organizer).get(path, headers={"Referer": referer})
    assert question.context["cancel_url"] == back
    assert world.event.people.filter(external_id="spare").exists()
