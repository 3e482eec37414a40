import pytest

from submissions.models import Draft
from submissions.services.drafts import EditConflict, SeenState, save_draft
from tests.concurrency import at_once
from tests.world import API, Api, World, body, refusal, signed_in

PAGE, DRAFT = "/events/hack/entry/", f"{API}/my/draft"


class OpenPage:
    """The entry form as one browser tab holds it."""

    def __init__(self, who):
        self.client = signed_in(who)
        self.show(self.client.get(PAGE))

    def show(self, response):
        form = response.context["form"]
        self.data = {field.name: field.value() or "" for field in form if field.name != "images"}

    def autosave(self, *, answer_arrives=True, **typed):
        self.data |= typed
        report = self.client.post(PAGE, self.data | {"action": "autosave"}).json()
        if answer_arrives:
            self.data["seen"] = report["seen"]
        return report["problems"]

    def press(self, action, **typed):
        response = self.client.post(PAGE, self.data | typed | {"action": action}, follow=True)
        if action == "save" or response.status_code != 200:
            self.show(response)
        return response


def stored(*names):
    return [Draft.objects.get().content.get(name) for name in names]


@pytest.fixture
def pages(open_world):
    return OpenPage(open_world.participant), OpenPage(open_world.teammate)


def test_teammates_editing_different_fields_both_keep_their_work(pages):
    mine, theirs = pages
    assert theirs.autosave(description="Line one\r\nLine two") == []
    assert mine.autosave(title="Renamed") == []
    assert theirs.autosave(tags="a, b") == []
    assert stored("title", "description", "tags") == ["Renamed", "Line one\nLine two", ["a", "b"]]


def test_the_same_field_is_overwritten_only_by_somebody_who_has_seen_both(pages):
    mine, theirs = pages
    theirs.autosave(summary="Their words")
    for _ in range(2):
        problems = mine.autosave(summary="My words", title="Renamed")
        assert problems == [
            "Tagline: A teammate has changed this too. Press Save draft to compare."
        ]
    assert stored("summary", "title") == ["Their words", "Renamed"]

    compared = body(mine.press("submit"))
    assert "A teammate changed this to “Their words”" in compared
    assert 'value="My words"' in compared
    assert stored("summary") == ["Their words"]
    assert "Version 2 is submitted" in body(mine.press("submit"))
    assert stored("summary") == ["My words"]


def test_a_page_never_conflicts_with_itself_when_the_wifi_drops_an_answer(pages):
    mine, _theirs = pages
    mine.autosave(title="Kite B", summary="Gone soon", answer_arrives=False)
    assert mine.autosave(title="Kite Box", summary="Does a thing.") == []
    assert stored("title", "summary") == ["Kite Box", "Does a thing."]


@pytest.mark.parametrize("bad", [{"repo_url": "javascript:alert(1)"}, {"title": "a\0b"}])
def test_one_bad_field_is_named_and_the_rest_is_saved(pages, bad):
    mine, _theirs = pages
    page = mine.press("submit", description="Hours of work", **bad)
    assert (page.status_code, list(page.context["form"].errors)) == (400, list(bad))
    assert stored("description", "title") == ["Hours of work", "Kite"]


def test_the_api_needs_the_latest_revision_to_replace_a_value(open_world):
    mine, theirs = Api(open_world.participant), Api(open_world.teammate)
    change = {"revision": 0, "title": "Theirs"}
    assert [theirs.patch(DRAFT, change).json()["revision"] for _ in range(2)] == [1, 1]
    assert refusal(mine.patch(DRAFT, {"revision": 0, "title": "Mine"})) == (409, "edit_conflict")
    assert refusal(mine.patch(DRAFT, {"title": ""})) == (409, "edit_conflict")
    assert mine.patch(DRAFT, {"revision": 1, "title": "Mine"}).json()["title"] == "Mine"


def test_of_simultaneous_edits_to_one_field_exactly_one_is_stored(committed):
    world = World()
    world.open_submissions()
    access = world.access(world.participant)
    results = at_once(
        *[
            lambda t=title: save_draft(access, values={"title": t}, seen=SeenState(0))
            for title in "ABCD"
        ]
    )
    (winner,) = [result for result in results if not isinstance(result, EditConflict)]
    assert stored("title") == [winner.content["title"]]


def test_the_preview_renders_markdown_as_the_page_will(open_world):
    response = signed_in(open_world.participant).post(
        f"{PAGE}preview/", {"description": "**b** <i>"}
    )
    assert body(response) == "<p><strong>b</strong> &lt;i&gt;</p>\n"
