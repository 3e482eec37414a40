import io
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from audit.models import SITE_CHAIN, Chain, Entry, SigningKey
from audit.verification import first_break
from evenhand.archives.container import is_archive
from evenhand.archives.contents import TABLES
from evenhand.archives.exporting import ArchiveExport
from evenhand.core.errors import Conflict, Hidden
from evenhand.results.release import whole_release
from events.access import Access, access_to
from events.accounts.addresses import claim_waiting_places
from events.invitations import invitation_url, invited_person
from events.models import Event, EventGrant, Person, Role, Track, User
from judging.models import RankingRun
from judging.selectors.runs import is_current
from submissions.models import Team
from submissions.selectors.teams import invite_url, team_by_invitation
from tests.archives.full_event import DRAFT_TEXT, UNSENT_TEXT, VOTER_KEY, full_event
from tests.archives.zips import elsewhere, export, members, packed, restore, tables, with_values
from tests.concurrency import at_once
from tests.factories import EventFactory, TrackFactory, UserFactory, make_project, make_review
from tests.world import API, ROUND, Api, World, signed_in

SEEN = [
    *(f"{API}/{path}" for path in ["results", "awards", "projects", "scores.csv", "rulings"]),
    *(f"{ROUND}/{path}" for path in ["rubric", "runs/1", "exclusions"]),
    f"{API}/projects/kite/versions",
]


def seen_by(admin):
    answers = [Api(admin).get(path) for path in SEEN]
    assert {answer.status_code for answer in answers} == {200}
    return [answer.getvalue() for answer in answers]


def test_a_restored_event_is_the_same_event_and_exports_the_same_bytes(db):
    with elsewhere():
        world = full_event()
        before, data = seen_by(world.admin), export(world.event)
    neighbour = World()  # On SQLite, it takes the keys that the event had.
    Event.objects.filter(pk=neighbour.event.pk).update(slug="neighbour")
    neighbours, keys = export(neighbour.event), SigningKey.objects.count()

    restored = restore(data)

    assert [table.name for table in TABLES if not restored.counts[table.name]] == []
    assert export(restored.event) == data
    assert seen_by(neighbour.admin) == before
    assert first_break(Chain.objects.get(key=restored.event.chain)) is None
    run = RankingRun.objects.get(round__event=restored.event, round__external_id="main")
    assert is_current(run)
    decided = whole_release(Access.for_operator(restored.event)).outcomes
    assert "tide" in [proposal.prize.external_id for proposal in decided if proposal.decision]
    assert (export(neighbour.event), SigningKey.objects.count()) == (neighbours, keys)


def test_format_1_from_sqlite_still_opens_and_leaves_with_all_that_it_came_with(sample):
    event = restore(sample).event
    again = export(event)
    for name, rows in tables(sample).items():
        kept = [
            {key: new[key] for key in old}
            for old, new in zip(rows, tables(again)[name], strict=True)
        ]
        assert kept == rows, name
    pictures = {name: data for name, data in members(sample).items() if name.endswith(".webp")}
    assert len(pictures) == 5
    assert pictures.items() <= members(again).items()
    browser = signed_in(UserFactory(is_superuser=True))
    for page in ["/events/hack/results/", "/events/hack/projects/kite/", event.logo_url]:
        assert browser.get(page).status_code == 200
    assert browser.get("/admin/audit/entry/?event=hack").status_code == 200


def test_no_account_is_made_or_changed_and_a_verified_address_claims_its_place(sample):
    verified = UserFactory(email="organizer@people.example", verified_at=timezone.now())
    unverified = UserFactory(email="judge@people.example")
    accounts = list(User.objects.order_by("pk").values())
    restore(sample)
    assert list(User.objects.order_by("pk").values()) == accounts
    assert not Person.objects.exclude(user=None).exists()
    assert not EventGrant.objects.exists()
    assert claim_waiting_places(unverified) == []
    claim_waiting_places(verified)
    assert access_to(verified, "hack").manages


def test_a_link_from_the_old_database_opens_nothing_under_the_same_secret_key(sample):
    with elsewhere():
        world = World()
        person, team = world.person("late", Role.JUDGE, user=None), world.kite.team
        invitation, joining = (
            url.split("/")[-2] for url in [invitation_url(person), invite_url(team)]
        )
        assert (invited_person(world.stranger, invitation), team_by_invitation(joining)) == (
            person,
            team,
        )
    other = EventFactory(slug="next-year")
    Person.objects.create(pk=person.pk, event=other, role=Role.ORGANIZER)
    Team.objects.create(pk=team.pk, event=other, name="Others")
    restore(sample)
    with pytest.raises(Hidden):
        invited_person(UserFactory(), invitation)
    with pytest.raises(Hidden):
        team_by_invitation(joining)


def test_only_the_operator_gets_drafts_and_nobody_gets_secrets(db):
    with elsewhere():
        world = full_event()
        poll = world.event.poll
        secrets = [VOTER_KEY, poll.secret, world.judge.user.password, world.judge.user.email]
        whole = export(world.event)
        by_admin, by_organizer = (
            Api(who).get(f"{API}/export.zip").getvalue() for who in (world.admin, world.organizer)
        )
        assert by_admin == by_organizer == export(world.event, as_organizer=True)
        poll.closes_at += timedelta(days=1)
        poll.save()
        while_open = [tables(export(world.event, as_organizer=o))["ballots"] for o in (True, False)]

    def found_in(data):
        content = b"".join(members(data).values())
        return [text for text in [DRAFT_TEXT, UNSENT_TEXT, *secrets] if text.encode() in content]

    assert (found_in(whole), found_in(by_organizer)) == ([DRAFT_TEXT, UNSENT_TEXT], [])
    assert [len(tables(data)["images"]) for data in (whole, by_organizer)] == [2, 1]
    assert [len(tables(data)["attachments"]) for data in (whole, by_organizer)] == [2, 1]
    assert [b"Not submitted" in b"".join(members(d).values()) for d in (whole, by_organizer)] == [
        True,
        False,
    ]
    assert len(members(whole)) - len(members(by_organizer)) == 3
    assert {tuple(ballot) for ballot in tables(by_organizer)["ballots"]} == {
        ("choices", "flag", "id", "verdict")
    }
    assert [len(ballots) for ballots in while_open] == [0, 2]
    assert "no drafts" in restore(by_organizer).warnings[0]


def test_a_vote_that_was_open_arrives_closed(sample):
    tomorrow = (timezone.now() + timedelta(days=1)).isoformat()
    restored = restore(with_values(sample, "poll", closes_at=tomorrow, sealed_at=tomorrow))
    assert restored.event.poll.closes_at == restored.event.poll.sealed_at <= timezone.now()
    assert "community vote is now closed" in restored.warnings[0]


def test_a_ranking_that_was_being_computed_is_queued_again(sample):
    data = with_values(sample, "runs", state="pending", result="", result_hash="")
    restore(data)
    pending = RankingRun.objects.get(state="pending")
    assert DBTaskResult.objects.get().args_kwargs["args"] == [pending.pk]


def test_restoring_again_changes_nothing_and_another_version_is_refused(sample):
    first = restore(sample)
    assert (first.created, restore(sample).created) == (True, False)
    for data, options in [(with_values(sample, "event", name="New"), {}), (sample, {"slug": "b"})]:
        with pytest.raises(Conflict, match='already here as "hack"'):
            restore(data, **options)


def test_a_short_name_that_is_taken_can_be_replaced(sample):
    EventFactory(slug="hack")
    with pytest.raises(Conflict, match='Another event is called "hack"'):
        restore(sample)
    restore(sample, slug="hack-2", visibility="draft")
    assert Event.objects.get(slug="hack-2").visibility == "draft"


def test_a_dry_run_counts_and_leaves_nothing(sample, uploads):
    counts = restore(sample, dry_run=True).counts
    assert (counts["projects"], counts["people"], counts["reviews"]) == (6, 7, 9)
    assert (Event.objects.exists(), Entry.objects.exists(), uploads.exists()) == (False,) * 3


def test_both_are_recorded_in_the_log_of_the_site(sample):
    event = restore(sample).event
    export(event)
    came, left = Entry.objects.filter(chain=SITE_CHAIN).order_by("number")
    assert (came.action, left.action) == ("event.restored", "event.exported")
    assert came.data["head"] == tables(sample)["audit_entries"][-1]["hash"]


def test_progress_rises_to_its_total_both_ways(sample):
    coming, going = [], []
    event = restore(sample, progress=lambda *step: coming.append(step)).event
    export(event, progress=lambda *step: going.append(step))
    for steps in (coming, going):
        assert steps == sorted(steps)
        assert (steps[0][0], steps[-1][0]) == (0, steps[0][1])


def test_a_lost_picture_is_reported_and_does_not_keep_the_event_from_leaving(sample):
    with elsewhere():
        event = restore(sample).event
        image = event.images.first()
        default_storage.delete(image.stored_as("small"))
        leaving = ArchiveExport(Access.for_operator(event))
        data = b"".join(leaving)
    assert leaving.warnings == [f"{image.stored_as('small')} is missing from storage."]
    assert (
        f"pictures/{image.external_id}-small.webp is not in the archive." in restore(data).warnings
    )


def test_an_export_is_one_moment_of_a_live_event_and_holds_nobody_up(committed):
    world = World()
    before = export(world.event)

    def write():
        track = TrackFactory(event=world.event, external_id=f"late-{Track.objects.count()}")
        project = make_project(track, track.external_id)
        make_review(world.round, world.judge, project, [1, 1, 1])

    def meanwhile(done, total):
        if done < 2:
            at_once(write)

    assert export(world.event, progress=meanwhile) == before
    assert len(tables(export(world.event))["reviews"]) == len(tables(before)["reviews"]) + 2
    assert not connection.in_atomic_block


def test_an_archive_is_told_from_a_workbook_and_from_text(sample):
    files = [sample, sample[:200], packed({"[Content_Types].xml": ""}), b"judge,project", b""]
    assert [is_archive(io.BytesIO(data)) for data in files] == [True, True, False, False, False]
