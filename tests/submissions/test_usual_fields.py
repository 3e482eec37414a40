"""The usual fields, each required or not asked."""

import pytest

from tests.factories import make_picture
from tests.world import API, Api, body, signed_in

ENTRY, DRAFT, SUBMISSION = "/events/hack/entry/", f"{API}/my/draft", f"{API}/my/submission"
LINK = "https://example.org/new"
VALUES = {"repo_url": LINK, "live_url": LINK, "video_url": LINK, "tags": ["maps"]}


def ask(world, **choices):
    changes = {f"ask_{name}": choice for name, choice in choices.items()}
    assert Api(world.organizer).patch(API, changes).status_code == 200


def test_required_fields_are_all_named_at_once_and_a_draft_may_lack_them(open_world):
    ask(open_world, **dict.fromkeys([*VALUES, "pictures"], "required"))
    team = Api(open_world.participant)
    assert team.patch(DRAFT, {"repo_url": "", "revision": 0}).status_code == 200
    assert team.put(SUBMISSION).json()["errors"].keys() == {*VALUES, "images"}
    team.patch(DRAFT, VALUES)
    signed_in(open_world.participant).post(ENTRY, {"thumbnail": make_picture()})
    assert team.put(SUBMISSION).status_code == 200


@pytest.mark.parametrize("name", VALUES)
def test_a_field_that_is_not_asked_is_neither_shown_nor_taken(open_world, name):
    ask(open_world, **{name: "hidden"})
    page, team = body(signed_in(open_world.participant).get(ENTRY)), Api(open_world.participant)
    assert [each for each in VALUES if f'name="{each}"' not in page] == [name]
    refused = team.patch(DRAFT, VALUES | {"revision": 0})
    assert refused.json()["errors"] == {name: ["This event does not ask for this."]}


def test_what_is_no_longer_asked_stays_on_its_receipt_and_out_of_the_next_version(open_world):
    browser, team = signed_in(open_world.participant), Api(open_world.participant)
    browser.post(ENTRY, {"images": make_picture()})
    before = team.put(SUBMISSION).json()
    ask(open_world, repo_url="hidden", pictures="hidden")
    assert 'type="file"' not in body(browser.get(ENTRY))
    assert browser.post(ENTRY, {"images": make_picture(colour="red")}).status_code == 400
    assert team.patch(DRAFT, team.get(DRAFT).json()).status_code == 200

    after = team.put(SUBMISSION).json()
    assert (after["version"], after["repo_url"], after["images"]) == (3, "", [])
    receipt = body(browser.get("/events/hack/projects/kite/versions/2/"))
    assert all(each in receipt for each in [before["repo_url"], before["images"][0]])


def test_entries_from_before_a_requirement_are_in_the_eligibility_queue(open_world):
    ask(open_world, video_url="required", pictures="required")
    cases = Api(open_world.organizer).get(f"{API}/eligibility").json()["results"]
    [kite] = [case["reasons"] for case in cases if case["project"] == "kite"]
    assert kite == ["No answer to “Video”", "No picture"]


def reasons_by_project(world):
    cases = Api(world.organizer).get(f"{API}/eligibility").json()["results"]
    return {case["project"]: case["reasons"] for case in cases}


def test_the_summary_and_the_description_can_be_required(open_world):
    ask(open_world, summary="required", description="required")
    team = Api(open_world.participant)
    team.patch(DRAFT, {"summary": "", "description": "", "revision": 0})
    assert team.put(SUBMISSION).json()["errors"].keys() == {"summary", "description"}
    team.patch(DRAFT, {"summary": "Wind", "description": "For ferries."})
    assert team.put(SUBMISSION).status_code == 200
    open_world.loaf.versions.update(summary="", description="Bread.")
    reasons = reasons_by_project(open_world)
    assert (reasons.get("kite"), reasons["loaf"]) == (None, ["No answer to “One-line summary”"])


@pytest.mark.parametrize(
    ("summary", "details", "reasons"),
    [("Wind", {}, None), ("", {"answers.why": "Wind"}, None), ("", {}, ["Nothing but a title"])],
)
def test_where_no_link_is_asked_a_summary_or_an_answer_is_enough(world, summary, details, reasons):
    world.kite.versions.update(summary=summary, description="", details={"track": "land"} | details)
    ask(world, repo_url="hidden", live_url="hidden", video_url="hidden")
    assert reasons_by_project(world).get("kite") == reasons
