from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from events.models import Role
from tests.factories import make_review
from tests.world import API, ROUND, Api, refusal


def upload(world, data):
    file = SimpleUploadedFile("judges.csv", data)
    return Api(world.organizer).upload("POST", f"{API}/judges/import", file=file)


def judges(world):
    return {
        person.email: (person.name, sorted(t.name for t in person.tracks.all()), person.capacity)
        for person in world.event.people.filter(email__endswith="@example.org")
    }


@pytest.mark.parametrize(
    "data",
    [
        "Email,Name,Tracks,Capacity\nzoe@example.org,Zoë,Sea,12\nal@example.org,,,\n".encode(),
        (
            "Our judges;;;\r\n\r\nCAPACITY;E-mail;full name;Track\r\n"
            '12,0;Zoe@Example.org ;Zoë;sea\r\n;al@example.org;;"Land; SEA"\r\n;;;\r\n'
        ).encode("utf-8-sig"),
        (
            "email\tname\ttracks\tcapacity\n"
            'zoe@example.org\tZoë\tSea\t12\nal@example.org\t\t"Land, Sea"\n'
        ).encode("utf-16"),
    ],
    ids=["plain", "european", "unicode text"],
)
def test_a_list_of_judges_reads_the_same_however_it_was_saved(world, data):
    assert upload(world, data).json() == {"added": 2, "updated": 0, "ignored_columns": []}
    assert upload(world, data).json()["updated"] == 2
    assert judges(world) == {
        "zoe@example.org": ("Zoë", ["Sea"], 12),
        "al@example.org": ("", ["Land", "Sea"], None),
    }


def test_a_bad_list_gets_every_problem_by_row_and_adds_nobody(world):
    rows = ["ok@example.org,,", "nonsense,,", "a@example.org,Air,", "b@example.org,,2.5"]
    rows += ["ok@example.org,,", f"{world.rival.email},,"]
    problems = upload(world, "\n".join(["Email,Tracks,Capacity", *rows]).encode()).json()[
        "problems"
    ]
    assert [problem.partition(":")[0] for problem in problems] == [f"Row {n}" for n in range(3, 8)]
    assert (judges(world), world.actions()) == ({}, [])
    assert "No heading says Email" in upload(world, b"zoe@example.org,Zoe\n").json()["detail"]


def test_the_dashboard_tells_who_needs_a_word_and_when_it_will_be_done(world, freeze):
    now = timezone.now()
    world.round.reviews.submitted().filter(judge=world.judge).update(
        submitted_at=now - timedelta(hours=1)
    )
    slow = world.person("slow", Role.JUDGE, tracks=[world.land])
    make_review(world.round, slow, world.kite, [], state="draft", submitted_at=None)
    make_review(
        world.round, world.person("away", Role.JUDGE, tracks=[world.land], user=None), world.kite
    )
    make_review(world.round, world.person("idle", Role.JUDGE, tracks=[world.land]), world.kite)
    freeze(now)
    dashboard = Api(world.organizer).get(f"{ROUND}/dashboard").json()
    assert [(row["judge"], row["pace"]) for row in dashboard["judges"]] == [
        ("away", "not_joined"),
        ("idle", "not_started"),
        ("slow", "behind"),
        ("judge", "on_track"),
        ("peer", "done"),
        ("sea-judge", "done"),
    ]
    assert [row["project"] for row in dashboard["under_reviewed"]] == [
        "mend",
        "buoy",
        "loaf",
        "kite",
    ]
    # Five reviews took an hour, and four are left.
    assert dashboard["finishes_at"][:16] == (now + timedelta(minutes=48)).isoformat()[:16]


def test_only_judges_with_work_left_are_reminded_and_not_twice_running(
    world, settings, mailoutbox, freeze
):
    freeze(timezone.now())
    api = Api(world.organizer)
    assert refusal(api.post(f"{ROUND}/reminders")) == (409, "no_mail_server")
    settings.MAIL_CONFIGURED = True
    assert [api.post(f"{ROUND}/reminders").json()["count"] for _ in "12"] == [1, 0]
    assert mailoutbox[0].to == [world.judge.email]
    assert "You have 1 review left in Harbour Hack." in mailoutbox[0].body


def test_headings_are_read_loosely_and_the_rest_are_named(world):
    data = "First name,Last name,Work e-mail,Assigned track(s),Max. projects,Phone\n"
    data += "黄祷,晋铂,h@example.org,Sea,4,1"
    assert upload(world, data.encode()).json()["ignored_columns"] == ["Phone"]
    assert judges(world) == {"h@example.org": ("黄祷 晋铂", ["Sea"], 4)}


def test_reviews_sent_back_by_a_new_criterion_are_work_left(world):
    api = Api(world.organizer)
    criteria = api.get(f"{ROUND}/rubric").json()["criteria"]
    api.put(f"{ROUND}/rubric", {"criteria": criteria[1:], "reason": "x"})
    assert world.progress()["submitted"] == 5
    api.put(f"{ROUND}/rubric", {"criteria": [*criteria, {"label": "Design"}], "reason": "x"})
    assert world.progress()["submitted"] == 0
