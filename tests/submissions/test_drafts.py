import re
from datetime import timedelta

import pytest
from django.utils import timezone

from submissions.models import Draft, EarlierText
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
            self.data |= report["fields"]
        self.conflicts = report["conflicts"]
        return report["problems"]

    def choose(self, button, html):
        name, value = re.search(f'name="(\\w+)" value="([^"]*)">{button}', html).groups()
        return self.press("", **{name: value})

    def press(self, action, **typed):
        response = self.client.post(PAGE, self.data | typed | {"action": action}, follow=True)
        if action != "submit" or response.status_code != 200:
            self.show(response)
        return response


def stored(*names):
    return [Draft.objects.get().content.get(name) for name in names]


def history(field):
    return list(EarlierText.objects.filter(field=field).values_list("text", flat=True))


@pytest.fixture
def pages(open_world):
    return OpenPage(open_world.participant), OpenPage(open_world.teammate)


def test_teammates_editing_different_fields_both_keep_their_work(pages):
    mine, theirs = pages
    assert theirs.autosave(description="Line one\r\nLine two") == []
    assert mine.autosave(title="Renamed") == []
    assert theirs.autosave(tags="a, b") == []
    assert stored("title", "description", "tags") == ["Renamed", "Line one\nLine two", ["a", "b"]]


def test_a_conflict_shows_both_texts_and_nothing_but_a_choice_settles_it(pages):
    mine, theirs = pages
    theirs.autosave(summary="Their <words>")
    conflict = ["One-line summary: A teammate has changed this too. Choose which to keep."]
    assert mine.autosave(summary="My words") == conflict
    assert "Their &lt;words&gt;" in mine.conflicts["summary"]
    for action in ["save", "submit"]:
        compared = body(mine.press(action))
        assert ("Their &lt;words&gt;" in compared, 'value="My words"' in compared) == (True, True)
        assert mine.autosave(title=f"Renamed to {action}") == conflict
        assert stored("summary", "title") == ["Their <words>", f"Renamed to {action}"]

    mine.choose("Keep mine", compared)
    assert (stored("summary"), history("summary")[0]) == (["My words"], "Their <words>")


def test_keep_mine_does_not_replace_a_text_that_was_never_shown(pages):
    mine, theirs = pages
    theirs.autosave(summary="Their words")
    mine.autosave(summary="My words")
    theirs.autosave(summary="Their newer words")
    assert "Their newer words" in body(mine.choose("Keep mine", mine.conflicts["summary"]))
    assert stored("summary") == ["Their newer words"]


def test_taking_their_text_leaves_another_conflict_open(pages):
    mine, theirs = pages
    theirs.autosave(summary="Their words", tags="a, b")
    mine.autosave(summary="My words", tags="c")
    mine.choose("Take theirs", mine.conflicts["tags"])
    assert (mine.data["tags"], mine.data["summary"]) == ("a, b", "My words")
    mine.autosave()
    assert (list(mine.conflicts), stored("summary", "tags")) == (
        ["summary"],
        ["Their words", ["a", "b"]],
    )


def test_the_history_keeps_what_is_wiped_or_rewritten_but_not_each_word(pages, freeze):
    mine, _theirs = pages
    mine.autosave(description="")
    before = history("description")
    for text in ["One", "One two", "One two three", "x", "xy", "zy"]:
        mine.autosave(description=text)
    freeze(timezone.now() + timedelta(minutes=6))
    mine.autosave(description="zz")
    assert history("description") == ["zy", "One two three", *before]


def test_the_history_holds_the_last_twenty_texts_of_a_field(open_world):
    api = Api(open_world.participant)
    for number in range(25):
        api.patch(DRAFT, {"revision": number, "summary": f"Take {number}"})
    assert history("summary") == [f"Take {number}" for number in range(23, 3, -1)]


def test_an_earlier_text_can_be_put_back_by_its_own_team_only(pages, open_world):
    mine, theirs = pages
    mine.autosave(tags="a, b")
    mine.autosave(tags="")
    newest = Api(open_world.teammate).get(f"{DRAFT}/history").json()["results"][0]
    assert (newest["field"], newest["text"]) == ("tags", "a, b")
    rival = Api(open_world.rival)
    assert rival.get(f"{DRAFT}/history").json()["results"] == []
    assert rival.post(f"{DRAFT}/history", {"id": newest["id"]}).status_code == 404
    assert "a, b" in body(theirs.client.get(f"{PAGE}history/"))
    theirs.client.post(f"{PAGE}history/", {"text": newest["id"]})
    assert stored("tags") == [["a", "b"]]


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
