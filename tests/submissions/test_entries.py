from urllib.parse import urljoin

import pytest

from evenhand.core.markdown import TOO_DEEP
from events.models import Role
from submissions.models import ProjectVersion
from submissions.services.projects import submit_new_project
from tests.concurrency import at_once
from tests.world import API, Api, World, body, refusal, signed_in

PROJECTS, DRAFT, SUBMISSION = f"{API}/projects", f"{API}/my/draft", f"{API}/my/submission"
ENTRY = {"title": "Oar", "summary": "Rows.", "track": "sea"}


def edit(api, **values):
    return api.patch(DRAFT, {"revision": api.get(DRAFT).json()["revision"], **values})


def ask(world, **question):
    return Api(world.organizer).post(f"{API}/questions", {"name": "Why?", **question}).json()["id"]


def test_each_submit_is_an_immutable_version_with_a_receipt_and_a_repeat_is_none(open_world):
    api = Api(open_world.participant)
    edit(api, title="Kite Two", tags=["Maps", "maps ", "C++"], live_url="example.org/demo")
    assert api.get(f"{PROJECTS}/kite").json()["title"] == "Kite"
    submitted = api.put(SUBMISSION).json()
    assert api.put(SUBMISSION).json() == submitted
    assert (submitted["tags"], submitted["live_url"]) == (
        ["maps", "C++"],
        "https://example.org/demo",
    )
    versions = api.get(f"{PROJECTS}/kite/versions").json()["results"]
    assert [version["content"]["title"] for version in versions] == ["Kite", "Kite Two"]
    assert versions[1]["receipt"] == submitted["receipt"] == open_world.log()[-1].data["receipt"]
    assert api.get(DRAFT).json()["submitted"] is True


def test_one_request_forms_a_team_and_submits_but_never_overwrites(open_world):
    api = Api(open_world.newcomer)
    assert api.post(PROJECTS, ENTRY).json() == api.post(PROJECTS, ENTRY).json()
    assert refusal(api.post(PROJECTS, ENTRY | {"title": "Other"})) == (409, "edit_conflict")


def test_a_double_click_makes_one_entry(committed):
    world = World()
    world.open_submissions()
    access = world.access(world.person("newcomer", Role.PARTICIPANT))
    assert len(set(at_once(*[lambda: submit_new_project(access, values=ENTRY)] * 4))) == 1
    assert world.actions() == ["team.formed", "draft.saved", "project.submitted"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"repo_url": "javascript:alert(1)"},
        {"video_url": "data:text/html,x"},
        {"live_url": "ftp://example.org"},
        {"title": ""},
        {"summary": "a\0b"},
        {"track": "elsewhere"},
        {"tags": list("abcdefghijk")},
        {"prizes": ["invented"]},
        {"answers": {"x": ["nested"]}},
    ],
)
def test_a_wrong_field_is_named_and_nothing_is_stored(open_world, wrong):
    response = Api(open_world.newcomer).post(PROJECTS, ENTRY | wrong)
    assert list(response.json()["errors"]) == list(wrong)
    assert not open_world.newcomer.teams.exists()


def test_markup_in_any_field_stays_text(open_world):
    script, question = "<script>alert(1)</script>", ask(open_world, public=True)
    api = Api(open_world.participant)
    api.put(f"{API}/my/team", {"name": script})
    texts = dict.fromkeys(["title", "summary", "description"], script)
    edit(api, **texts, tags=[script], answers={question: script})
    api.put(SUBMISSION)
    pages = [
        signed_in(who).get(path)
        for who, paths in [
            (
                open_world.participant,
                ["entry/", "team/", "projects/kite/", "projects/kite/versions/2/"],
            ),
            (open_world.organizer, ["projects/", "../../admin/event/hack/projects/kite/"]),
            (open_world.judge, ["judge/main/kite/"]),
        ]
        for path in (urljoin("/events/hack/", path) for path in paths)
    ]
    assert [("&lt;script&gt;" in body(page), script in body(page)) for page in pages] == [
        (True, False)
    ] * 7


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        ({"kind": "text"}, "x" * 5001, "Because."),
        ({"kind": "choice", "choices": "Red\nBlue"}, "Green", "Blue"),
        ({"kind": "url"}, "javascript:alert(1)", "https://example.org/a"),
        ({"kind": "checkbox"}, None, True),
    ],
    ids=["text", "choice", "url", "checkbox"],
)
def test_a_required_question_holds_up_submitting_but_not_saving(open_world, question, wrong, right):
    key, api = ask(open_world, required=True, **question), Api(open_world.participant)
    assert edit(api, summary="Saved anyway").status_code == 200
    assert list(api.put(SUBMISSION).json()["errors"]) == [f"answers.{key}"]
    assert refusal(edit(api, answers={key: wrong})) == (400, "invalid")
    edit(api, answers={key: right})
    assert api.put(SUBMISSION).json()["answers"] == {key: right}


def test_a_private_answer_can_never_be_made_public_or_orphaned(open_world):
    key, organizer = ask(open_world), Api(open_world.organizer)
    edit(Api(open_world.participant), answers={key: "In confidence"})
    assert refusal(organizer.patch(f"{API}/questions/{key}", {"public": True})) == (400, "invalid")
    assert refusal(organizer.delete(f"{API}/questions/{key}")) == (409, "in_use")
    assert not open_world.event.questions.get().public


def test_a_prize_that_has_gone_does_not_hold_up_submitting(open_world):
    organizer, api = Api(open_world.organizer), Api(open_world.participant)
    kept, gone = (
        organizer.post(f"{API}/prizes", {"name": n, "kind": "opt_in"}).json()["id"] for n in "AB"
    )
    edit(api, prizes=[kept, gone])
    organizer.delete(f"{API}/prizes/{gone}")
    assert api.put(SUBMISSION).json()["prizes"] == [kept]


def test_a_team_can_take_its_entry_back_and_submit_it_again(open_world):
    api = Api(open_world.participant)
    api.delete(SUBMISSION)
    assert open_world.kite not in open_world.event.projects.in_judging()
    assert "Your entry is not submitted" in body(
        signed_in(open_world.teammate).get("/events/hack/")
    )
    assert api.put(SUBMISSION).json()["status"] == "submitted"


def test_organizers_see_what_changed_and_who_scored_the_earlier_version(open_world):
    api = Api(open_world.participant)
    edit(api, summary="Does a better thing.", track="sea")
    api.put(SUBMISSION)
    page = body(signed_in(open_world.organizer).get("/admin/event/hack/projects/kite/"))
    assert "<del>Does a thing.</del><ins>Does a better thing.</ins>" in page
    assert "<del>Land</del><ins>Sea</ins>" in page
    assert "Peer" in page.partition("This earlier version was scored by")[2]


def test_a_team_cannot_save_costly_markdown_but_what_is_stored_shows_as_typed(open_world):
    text = ">" * 101 + " <b>"
    answer = Api(open_world.participant).patch(f"{API}/my/draft", {"description": text})
    assert answer.json()["errors"] == {"description": [TOO_DEEP]}
    ProjectVersion.objects.update(description=text)
    page = signed_in(open_world.organizer).get("/events/hack/projects/kite/")
    assert f"<p>{'&gt;' * 101} &lt;b&gt;</p>" in page.text
