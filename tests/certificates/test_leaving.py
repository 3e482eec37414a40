"""What becomes of signed records when their holder, or their event, leaves."""

import json

from audit.models import SigningKey
from evenhand.certificates.bundles import verify_bundle
from evenhand.certificates.services import revoke
from evenhand.privacy.erasure import erase_account
from tests.accounts.helpers import tables_holding
from tests.archives.zips import elsewhere, export, restore
from tests.certificates.helpers import issue, publish_with_winner, standing, verdict
from tests.factories import UserFactory
from tests.world import API, Api, World


def test_erasing_an_account_leaves_no_name_and_no_reason(world, published, client):
    world.event.people.filter(pk=world.rival.pk).update(name="Unmistakable")
    issue(world)
    own = world.rival.certificates.get()
    revoke(world.access(world.organizer), certificate_id=own.external_id, reason="Unmistakable did")
    assert own.signature in Api(world.rival).get("/api/v1/me/export").content.decode()
    erase_account(world.rival.user, just_signed_in=True)
    issue(world)
    assert tables_holding("Unmistakable") == set()
    assert client.get(own.get_absolute_url()).status_code == 404


def test_restored_elsewhere_all_verifies_from_the_old_key_and_nothing_as_signed_here(db):
    with elsewhere():
        world = World()
        publish_with_winner(world, world.kite)
        issue(world)
        old_key, archive = SigningKey.objects.get().id, export(world.event)
    event = restore(archive).event
    assert [standing(row) for row in event.certificates.all()] == ["signed_elsewhere"] * 8
    assert verdict(Api().get(f"{API}/results/signature").json()).json() == {
        "status": "signed_elsewhere",
        "signed_here": False,
        "key_id": old_key,
        "fault": "",
    }
    bundle = Api(UserFactory(is_superuser=True)).get(f"{API}/results/bundle").json()
    assert verify_bundle(json.dumps(bundle).encode(), key=old_key).standings[0]["id"] == "kite"
