from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from audit.models import Note
from evenhand.results.services.publishing import publish_round
from events.invitations import invitation_url
from events.models import ApiToken, EventGrant, Person, Role, TrackGrant, User
from events.services.people import reset_place, update_person
from judging.services.exclusions import exclude
from judging.services.runs import rank_round
from submissions.models import ProjectVersion
from tests.accounts.helpers import is_signed_in, link_in, sign_in, sign_up, tables_holding
from tests.factories import PASSWORD, EventFactory, PersonFactory, UserFactory, make_review
from tests.world import (
    API,
    FULL_MARKS,
    JUDGE_COMMENT,
    PEER_COMMENT,
    ROUND,
    Api,
    body,
    refusal,
    signed_in,
)

EXPORT, ERASE = "/api/v1/me/export", "/api/v1/me/erase"


class TestExport:
    def test_the_page_and_the_api_give_one_document_with_a_judges_own_reviews(self, world):
        api = Api(world.judge, scope="read")
        download = signed_in(world.judge).get("/accounts/export/")
        assert download["Content-Disposition"].startswith("attachment")
        data = api.get(EXPORT).json()
        assert download.json() == data
        assert data["account"]["email"] == world.judge.user.email
        reviews = {review["project"]: review["comment"] for review in data["places"][0]["reviews"]}
        assert reviews == {"kite": JUDGE_COMMENT, "loaf": ""}
        assert [token["name"] for token in data["tokens"]] == ["test"]
        assert [entry["action"] for entry in data["audit"]] == ["token.issued"]
        for hidden in [PEER_COMMENT, ApiToken.objects.get().digest, world.judge.user.password]:
            assert hidden not in body(download)

    def test_a_participant_gets_each_version_of_their_entry_and_no_review_of_it(self, world):
        ProjectVersion.objects.create(project=world.kite, number=2, title="Kite II")
        [place] = Api(world.participant).get(EXPORT).json()["places"]
        assert [version["title"] for version in place["project_versions"]] == ["Kite", "Kite II"]
        assert ([team["name"] for team in place["teams"]], place["reviews"]) == (["Team kite"], [])

    def test_marks_in_a_track_that_was_taken_away_stay_locked(self, world):
        api = Api(world.judge)
        assert api.put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS}).status_code == 200
        assert "originality" in body(api.get(EXPORT))
        update_person(world.access(world.organizer), person_id="judge", changes={"tracks": []})
        export = api.get(EXPORT)
        assert export.json()["audit"][-1]["event"] == "hack"
        assert "originality" not in body(export)

    def test_a_places_new_holder_does_not_get_the_earlier_holders_entries(self, world):
        Api(world.judge).get(f"{API}/people/earlier")
        place = reset_place(world.access(world.organizer), person_id="judge")
        signed_in(world.stranger).post(invitation_url(place))
        api = Api(world.stranger)
        api.get(f"{API}/people/later")
        notes = [entry["note"] for entry in api.get(EXPORT).json()["audit"] if entry["note"]]
        assert notes == [f"GET {API}/people/later"]

    def test_a_refusal_at_a_draft_event_reads_like_one_at_an_absent_event(self, world, freeze):
        EventFactory(slug="secret", visibility="draft")
        api = Api(world.stranger)
        freeze(timezone.now())
        for slug in ["secret", "absent"]:
            api.get(f"/api/v1/events/{slug}")
        hidden, absent = api.get(EXPORT).json()["audit"][1:]
        assert str(hidden).replace("secret", "absent") == str(absent)


class TestErasure:
    def test_nothing_of_a_judge_remains_and_results_and_chains_hold(self, post, world):
        name, email = "Zuleika Quillfeather", "zq1987@example.org"
        place = world.person(
            "z", Role.JUDGE, user=None, name=name, email=email, tracks=[world.land]
        )
        invitation = invitation_url(place)
        PersonFactory(
            event=world.other_event,
            role=Role.JUDGE,
            user=None,
            name=name,
            email=email,
            invitation_number=2,
        )
        browser, _response = sign_up(email, name=name)
        browser.post(link_in(post.collect()[0]))
        user = User.objects.get(places=place)
        phone, api = sign_in(email), Api(user)
        Client().post("/accounts/code/", {"email": email})
        api.get(f"{API}/people/zq1987")
        api.delete("/api/v1/me/tokens/zq1987")
        Api(world.peer).get(f"{API}/people")
        make_review(world.round, place, world.kite, [1, 1, 1])
        make_review(world.round, place, world.loaf, [5, 4, 5])
        organizer = world.access(world.organizer)
        exclude(organizer, round_id="main", judge_id="z", project_id="kite", reason=f"{name} left")
        run = rank_round(organizer, round_id="main")
        publish_round(organizer, round_id="main", number=run.number)
        results = Api().get(f"{API}/results").json()
        assert tables_holding("Quillfeather") | tables_holding("zq1987") == {
            "account_emailaddress",
            "audit_note",
            "events_outgoingmail",
            "events_person",
            "events_user",
            "judging_exclusion",
        }

        assert api.post(ERASE, {"password": PASSWORD}).status_code == 204

        assert tables_holding("Quillfeather") | tables_holding("zq1987") == set()
        assert not Session.objects.exists()
        assert [note.entry.actor for note in Note.objects.all()] == ["person:peer"]
        assert not any(g.objects.filter(user=user.pk) for g in [EventGrant, TrackGrant, ApiToken])
        assert (is_signed_in(browser), is_signed_in(phone)) == (False, False)
        assert signed_in(world.stranger).post(invitation).status_code == 404
        assert Api().get(f"{API}/results").json() == results
        assert rank_round(organizer, round_id="main") == run
        call_command("verify_audit", stdout=StringIO())
        assert "who erased their account" in body(Api(world.organizer).get(f"{API}/audit"))
        site_log = signed_in(world.admin).get("/admin/portal/siteentry/")
        assert "erased their account" in body(site_log)

    def test_it_leaves_other_peoples_sessions_and_an_unverified_addresss_places(self, waiting):
        neighbour = sign_in(UserFactory(email=f"a{waiting.email}").email)
        squatter = UserFactory(email=waiting.email)
        assert Api(squatter).post(ERASE, {"password": PASSWORD}).status_code == 204
        assert Person.objects.filter(email=waiting.email, invitation_number=1).exists()
        assert is_signed_in(neighbour)

    @pytest.mark.parametrize("path", ["/accounts/erase/", ERASE])
    @pytest.mark.parametrize(("minutes", "stays"), [(4, False), (6, True)])
    def test_a_recent_sign_in_stands_in_for_the_password(self, db, freeze, path, minutes, stays):
        client = sign_in(UserFactory().email)
        freeze(timezone.now() + timedelta(minutes=minutes))
        sign_in(User.objects.get().email)
        client.post(path, {}, "application/json")
        assert User.objects.exists() == stays

    def test_a_token_needs_the_password_and_cannot_go_on_guessing(self, db, freeze):
        freeze(timezone.now())
        api = Api(UserFactory())
        assert refusal(api.post(ERASE)) == (400, "invalid")
        assert {api.post(ERASE, {"password": "guess"}).status_code for _ in range(10)} == {400}
        assert refusal(api.post(ERASE, {"password": PASSWORD})) == (429, "too_often")
        assert User.objects.exists()

    def test_the_last_admin_stays_until_there_is_another(self, world):
        UserFactory(is_superuser=True, is_demo=True)
        UserFactory(is_superuser=True, is_active=False)
        api, form = Api(world.admin), {"password": PASSWORD}
        assert refusal(api.post(ERASE, form)) == (409, "last_admin")
        UserFactory(is_superuser=True)
        assert api.post(ERASE, form).status_code == 204

    def test_a_demo_account_stays(self, db, settings):
        settings.DEMO = True
        erasing = Api(UserFactory(is_demo=True)).post(ERASE, {"password": PASSWORD})
        assert refusal(erasing) == (409, "demo_account")
