import pytest
from django.core import mail

from evenhand.announcements import services
from evenhand.announcements.models import Announcement
from events.models import Role
from judging.floor.badges import token_of
from judging.floor.models import Table
from judging.floor.services.badges import issue_badges
from tests.results.panel import Panel
from tests.world import API, Api, agreed, body, confirmed, refusal, signed_in

ANNOUNCEMENTS = f"{API}/announcements"


def send(world, audience, subject="Hello", text=""):
    values = {"audience": audience, "subject": subject, "body": text}
    return Api(world.organizer).post(ANNOUNCEMENTS, values)


def read_by(who):
    return [row["subject"] for row in Api(who).get(f"{API}/my/announcements").json()["results"]]


def test_each_group_reads_its_own_and_so_does_whoever_joins_it_later(world):
    for audience in ["everyone", "judges", "teams"]:
        send(world, audience, audience)
    assert read_by(world.participant) == ["teams", "everyone"]
    assert read_by(world.person("late", Role.JUDGE)) == ["judges", "everyone"]
    assert read_by(world.organizer) == ["everyone"]


def test_fields_are_filled_in_for_each_reader_and_stay_text(world):
    Table.objects.create(project=world.kite, label="7", zone="Hall")
    world.event.people.filter(pk=world.rival.pk).update(name="<b>{team}</b>")
    send(world, "teams", "{Name}: { project } of {team} is at {table}")
    assert read_by(world.participant) == ["Participant: Kite of Team kite is at Hall 7"]
    assert read_by(world.rival) == ["<b>{team}</b>: Loaf of Team loaf is at –"]
    for page in ["", "team/", "entry/", "announcements/"]:
        assert "&lt;b&gt;{team}" in body(signed_in(world.rival).get(f"/events/hack/{page}"))


@pytest.mark.parametrize(("audience", "field"), [("judges", "table"), ("teams", "prize")])
def test_a_field_that_cannot_be_filled_in_is_refused_by_name(world, audience, field):
    [error] = send(world, audience, text=f"See {{{field}}}").json()["errors"]["body"]
    assert error.startswith(f"{{{field}}} cannot be filled in")


def test_nothing_that_depends_on_the_results_goes_before_they_are_published(world):
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first")
    panel.prizes("design", is_place=False)
    assert refusal(send(world, "finalists")) == (409, "no_final")
    panel.final(["first"], kite=5, loaf=2)
    assert refusal(send(world, "winners")) == (409, "results_not_published")
    panel.publish_round()
    assert refusal(send(world, "others")) == (409, "results_not_published")
    panel.publish()
    send(world, "winners", "You won {prize}")
    send(world, "others", "Thank you")
    assert read_by(world.participant) == ["You won First, Design"]
    assert read_by(world.rival) == ["Thank you"]

    panel.disqualify("kite")
    panel.publish(reason="Built before the event")
    assert read_by(world.rival) == ["Thank you"]


def test_the_preview_counts_the_people_and_sends_nothing(world, settings):
    settings.MAIL_CONFIGURED = True
    world.person("nameless", Role.JUDGE, email="", user=None)
    values = {"audience": "judges", "subject": "Hello, {name}"}
    preview = Api(world.organizer).post(f"{ANNOUNCEMENTS}/preview", values).json()
    assert (preview["recipients"], preview["mails"]) == (4, 3)
    assert preview["example"]["subject"] == "Hello, Judge"
    assert not Announcement.objects.exists()


def test_everybody_is_mailed_once_though_it_is_sent_twice_and_its_job_repeats(
    world, settings, monkeypatch
):
    settings.MAIL_CONFIGURED = True
    monkeypatch.setattr(services, "MAIL_BATCH", 2)
    first, again = (send(world, "judges", "For\n{name}", "Line\nBcc: x@example.org") for _ in "12")
    assert first.json() == again.json()
    for _attempt in range(4):
        services.mail_announcement.call(Announcement.objects.get().pk)
    assert [(sent.subject, sent.recipients()) for sent in mail.outbox] == [
        (f"For {judge.name}", [judge.email]) for judge in (world.judge, world.peer, world.sea_judge)
    ]


def test_a_badge_reads_the_judges_announcements_until_one_is_withdrawn(world, client):
    sent = send(world, "judges").json()["id"]
    issue_badges(world.access(world.organizer))
    headers = {"Authorization": f"Badge {token_of(world.judge.badge)}"}
    assert client.get(f"{API}/my/announcements", headers=headers).json()["count"] == 1
    Api(world.organizer).delete(f"{ANNOUNCEMENTS}/{sent}")
    assert client.get(f"{API}/my/announcements", headers=headers).json()["count"] == 0


def test_publishing_offers_to_tell_every_team(world):
    Panel(world, kite=5, loaf=3).rank()
    browser = signed_in(world.organizer)
    published = confirmed(browser, "/admin/event/hack/awards/", {"action": "publish"}, follow=True)
    composer = "/admin/event/hack/announcements/?start=results"
    assert composer in body(published)
    form = {
        name: str(value) for name, value in browser.get(composer).context["form"].initial.items()
    }
    agreed(browser, browser.post(composer, form))
    assert read_by(world.rival) == ["The results of Harbour Hack are out"]
