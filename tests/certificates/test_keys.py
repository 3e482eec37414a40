import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from django.utils import timezone

from audit.keys import current_signer
from audit.models import SITE_CHAIN, Entry, SigningKey
from audit.signatures import encode_key
from tests.certificates.helpers import command, issue, standing
from tests.concurrency import at_once
from tests.factories import UserFactory
from tests.world import Api, body, confirmed, refusal, signed_in

KEYS = "/api/v1/signing-keys"


def test_instances_that_start_together_agree_on_one_key(committed):
    signers = at_once(*[current_signer] * 4)
    assert {signer.public_key for signer in signers} == {SigningKey.objects.get().public_key}
    assert Entry.objects.get(chain=SITE_CHAIN).action == "signing_key.made"


def test_the_database_without_the_secret_cannot_sign_but_still_verifies(world, award, settings):
    settings.SECRET_KEY = "another installation's, or a new one"
    assert current_signer().public_key != award.public_key
    assert SigningKey.objects.get(pk=award.public_key).retired_at <= timezone.now()
    assert standing(award) == "valid"


@pytest.mark.parametrize("way", ["api", "admin", "command"])
def test_rotating_keeps_old_records_valid_and_destroys_the_old_private_key(world, award, way):
    {
        "api": lambda: Api(world.admin).post(KEYS),
        "admin": lambda: confirmed(signed_in(world.admin), "/admin/signing-keys/"),
        "command": lambda: command("rotate_signing_key"),
    }[way]()
    new, old = Api().get(KEYS).json()["results"]
    assert (old["public_key"], new["retired_at"]) == (award.public_key, None)
    assert SigningKey.objects.get(pk=award.public_key).salt == ""
    world.event.people.filter(pk=world.rival.pk).update(name="Corrected")
    assert issue(world) == (1, 1)
    corrected = world.rival.certificates.get(ending="")
    assert corrected.public_key == new["public_key"]
    assert [standing(award), standing(corrected)] == ["valid", "valid"]


def test_the_public_key_is_published_as_standard_pem(award, client):
    key = load_pem_public_key(client.get("/verify/keys.pem").content)
    assert encode_key(key) == award.public_key
    assert award.signed.key_id in body(client.get("/verify/"))


def test_a_demo_admin_cannot_rotate_the_key(db, settings):
    settings.DEMO = True
    admin = UserFactory(is_superuser=True, is_demo=True)
    assert refusal(Api(admin).post(KEYS)) == (403, "forbidden")
    assert signed_in(admin).post("/admin/signing-keys/").status_code == 403
    assert not SigningKey.objects.exists()
