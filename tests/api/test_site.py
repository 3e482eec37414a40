from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import UserFactory
from tests.world import Api, refusal

V1 = "/api/v1"


def test_an_admin_switches_an_account_off_and_the_site_log_says_so(world):
    admin, theirs = Api(world.admin), Api(world.stranger)
    [account] = admin.get(f"{V1}/accounts?email={world.stranger.email}").json()["results"]
    assert admin.patch(f"{V1}/accounts/{account['id']}", {"is_active": False}).status_code == 200
    assert refusal(theirs.get(f"{V1}/me")) == (401, "invalid_token")
    [entry] = admin.get(f"{V1}/audit?action=account.changed").json()["results"]
    assert entry["sentence"].endswith(f"the account of {world.stranger.email}: is active.")


def test_the_demos_admin_reaches_no_real_account_and_not_the_site_log(world, settings):
    settings.DEMO = True
    demo = Api(UserFactory(is_superuser=True, is_demo=True))
    assert demo.get(f"{V1}/accounts").json()["count"] == 1
    assert refusal(demo.get(f"{V1}/accounts/{world.stranger.uid}")) == (404, "not_found")
    assert refusal(demo.get(f"{V1}/audit")) == (403, "forbidden")


def test_a_sheet_is_ranked_with_the_commands_options(world):
    rows = "Who,What,Mark\nann,Kite,5\nann,Loaf,2\nbob,Kite,4\nbob,Loaf,1\n"
    options = {"judge": "Who", "project": "What", "scale": "1-5", "top": 1}
    file = SimpleUploadedFile("marks.csv", rows.encode())
    ranked = (
        Api(world.organizer).upload("POST", f"{V1}/sheet-rankings", file=file, **options).json()
    )
    scores = {ranked["titles"][row["id"]]: row["raw"] for row in ranked["report"]["projects"]}
    assert scores == {"Kite": 4.5, "Loaf": 1.5}
    assert ranked["report"]["model"]["top"] == 1
