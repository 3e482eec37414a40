import pytest
from django.template import Context, Template
from django.utils import timezone

from tests.factories import PASSWORD, UserFactory
from tests.world import API, Api, body, refusal, signed_in
from voting.services.comments import MAX_WRITES

COMMENTS, PROJECT = f"{API}/projects/kite/comments", "/events/hack/projects/kite/"


def comment(who, text="It flies."):
    return Api(who).post(COMMENTS, {"text": text})


def texts(who):
    return [row["text"] for row in Api(who).get(COMMENTS).json()["results"]]


def test_an_author_writes_edits_and_deletes_and_visitors_see_each_at_once(world, client):
    author, path = Api(world.rival), f"{COMMENTS}/{comment(world.rival).json()['id']}"
    assert "It flies." in body(client.get(PROJECT))
    assert author.put(path, {"text": "It soars."}).json()["edited_at"]
    assert "It soars." in body(client.get(PROJECT))
    assert refusal(Api(world.organizer).put(path, {"text": "It sank."})) == (403, "forbidden")
    author.delete(path)
    assert "It soars." not in body(client.get(PROJECT))
    assert [a for a in world.actions() if "comment" in a] == [
        "comment.added",
        "comment.edited",
        "comment.deleted",
    ]


def test_text_stays_text_and_no_address_is_shown(world, client):
    comment(world.stranger, "=1+1 <script>alert(1)</script>")
    page = body(client.get(PROJECT))
    assert "&lt;script&gt;alert" in page
    assert world.stranger.email not in page
    assert ",'=1+1 " in body(Api(world.organizer).get(f"{API}/comments.csv"))


@pytest.mark.parametrize("text", ["", " \n", "x" * 2001, "a\0b"])
def test_a_bad_comment_is_refused(world, text):
    assert list(comment(world.rival, text).json()["errors"]) == ["text"]


def test_badges_come_from_roles_and_not_from_names(world):
    impostor = UserFactory(name="Organizer")
    writers = [world.participant, world.organizer, world.rival, impostor]
    assert [comment(who).json()["badge"] for who in writers] == ["team", "organizer", "", ""]


def test_a_repeat_is_one_comment_and_a_flood_is_refused(world, freeze):
    freeze(timezone.now())
    assert comment(world.rival).json() == comment(world.rival).json()
    statuses = [comment(world.rival, str(n)).status_code for n in range(MAX_WRITES)]
    assert statuses == [201] * (MAX_WRITES - 1) + [429]
    kept = signed_in(world.rival).post(f"{PROJECT}comments/", {"text": "Not lost"})
    assert (kept.status_code, "Not lost" in body(kept)) == (429, True)
    assert comment(world.stranger).status_code == 201


def test_a_report_reaches_the_organizers_with_the_words_as_they_were(world):
    id, organizer = comment(world.rival, "Rubbish").json()["id"], Api(world.organizer)
    for _ in range(2):
        Api(world.participant).post(f"{COMMENTS}/{id}/report", {"reason": "Rude"})
    Api(world.rival).put(f"{COMMENTS}/{id}", {"text": "Lovely"})
    [reported] = organizer.get(f"{API}/comments?reported=true").json()["results"]
    assert reported["reports"] == [{"reason": "Rude", "quoted": "Rubbish"}]
    organizer.put(f"{API}/comments/{id}/moderation", {"hidden": True})
    assert organizer.get(f"{API}/comments?reported=true").json()["count"] == 0
    Api(world.rival).put(f"{COMMENTS}/{id}", {"text": "Back again"})
    assert (texts(None), texts(world.rival)) == ([], ["Back again"])
    signed_in(world.organizer).post("/admin/event/hack/comments/", {"show": id})
    assert texts(None) == ["Back again"]


def test_blind_judging_holds_comments_back_until_the_results_are_out(world):
    world.change_event(blind_judging=True)
    comment(world.participant, "We made this.")
    for who in (None, world.judge, world.rival):
        assert Api(who).get(COMMENTS).json()["count"] == 0
        for path in (PROJECT, f"{PROJECT}comments/"):
            assert "We made this." not in body(signed_in(who).get(path))
    assert texts(world.participant) == texts(world.organizer) == ["We made this."]
    world.change_event(concluded_at=timezone.now())
    assert texts(world.judge) == ["We made this."]


def test_comments_can_be_switched_off(world):
    comment(world.rival)
    world.change_event(allow_comments=False)
    assert refusal(comment(world.stranger)) == (403, "comments_off")
    assert texts(None) == []


def test_comments_are_as_private_as_their_project(world):
    comment(world.rival)
    world.open_submissions()
    assert Api(world.stranger).get(COMMENTS).status_code == 403
    assert comment(world.stranger).status_code == 403


def test_an_account_exports_its_comments_and_erases_them(world, client):
    comment(world.stranger)
    browser = signed_in(world.stranger)
    assert "It flies." in body(client.get(PROJECT))
    assert browser.get("/accounts/export/").json()["comments"][0]["text"] == "It flies."
    browser.post("/accounts/erase/", {"password": PASSWORD})
    assert "It flies." not in body(client.get(PROJECT))


def test_a_projects_comments_cost_one_query(world, django_assert_num_queries):
    for who in (world.rival, world.stranger, world.organizer):
        comment(who)
    context = Context({"access": world.access(world.rival), "project": world.kite})
    with django_assert_num_queries(1):
        shown = Template("{% load comments %}{% latest_comments access project %}").render(context)
    assert shown.count("It flies.") == 3
