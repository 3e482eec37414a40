import pytest
from django.core import mail
from django.test import Client
from django.utils.translation import get_language, override

from evenhand.certificates.models import Certificate
from evenhand.lifecycle.services import clone_event
from events.mail.messages import send_invitation
from events.models import Role
from submissions.selectors.projects import gallery
from submissions.services.teams import rename_team
from tests.certificates.helpers import issue, publish_with_winner
from tests.world import API, Api

GALLERY = "/events/hack/projects/"


def language_of(response):
    return response.text.split('<html lang="')[1].split('"')[0]


@pytest.mark.parametrize(
    ("header", "language", "search"),
    [
        ("", "en", "Search"),
        ("de-CH,de;q=0.9", "de", "Suchen"),
        ("es-MX", "es", "Buscar"),
        ("it,fr;q=0.8,en;q=0.5", "fr", "Rechercher"),
        ("pt-PT", "pt-br", "Buscar"),
        ("ja", "en", "Search"),
    ],
)
def test_a_cached_page_follows_the_browser(world, header, language, search):
    for other in ["fr", "de", "en"]:
        Client().get(GALLERY, HTTP_ACCEPT_LANGUAGE=other)
    page = Client().get(GALLERY, HTTP_ACCEPT_LANGUAGE=header)
    assert language_of(page) == language
    assert f">{search}</button>" in page.text
    assert "Accept-Language" in page["Vary"]
    assert get_language() == "en"


def test_the_switch_keeps_the_page_and_outlasts_it(world):
    browser = Client(HTTP_ACCEPT_LANGUAGE="de")
    assert 'href="?q=kite&amp;lang=fr"' in browser.get(GALLERY, {"q": "kite"}).text
    assert language_of(browser.get(GALLERY, {"q": "kite", "lang": "fr"})) == "fr"
    assert language_of(browser.get("/", {"lang": "nonsense"})) == "fr"


def test_the_phones_page_depends_on_its_address_and_never_on_cookies(db):
    browser = Client(HTTP_ACCEPT_LANGUAGE="de")
    assert language_of(browser.get("/floor/?lang=fr")) == "fr"
    page = browser.get("/floor/")
    assert (language_of(page), page["Vary"]) == ("de", "Accept-Language")
    assert 'LANGUAGE = "de"' in browser.get("/floor/worker.js").text


def test_the_phone_is_refused_in_its_language_with_the_same_code(world):
    headers = {"Authorization": "Badge gone", "Accept-Language": "es"}
    problem = Client().get(f"{API}/my/floor", headers=headers).json()
    assert problem["code"] == "invalid_badge"
    assert problem["detail"].startswith("Esta credencial ha caducado")


def test_an_event_mails_in_its_own_language_and_a_clone_keeps_it(world, settings):
    settings.MAIL_CONFIGURED = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    assert Api(world.organizer).patch(API, {"language": "de"}).json()["language"] == "de"
    world.event.refresh_from_db()
    with override("fr"):
        send_invitation(world.person("invited", Role.JUDGE, user=None))
    assert mail.outbox[-1].subject == f"Ihre Einladung zu {world.event}"
    assert mail.outbox[-1].body.startswith("Sie sind als Jurymitglied zu")
    access, close = world.access(world.organizer), world.event.submissions_close
    assert clone_event(access, slug="next", name="Next", submissions_close=close).language == "de"


@pytest.mark.parametrize(
    ("language", "certificate", "results"),
    [
        ("de", "sie gilt weiterhin", "hat die Ergebnisse signiert"),
        ("es", "sigue vigente", "firmó estos resultados"),
        ("fr", "toujours valable", "a signé ces résultats"),
        ("pt", "continua válido", "assinou estes resultados"),
    ],
)
def test_signed_records_verify_in_any_language(world, language, certificate, results):
    publish_with_winner(world, world.kite)
    issue(world)
    browser = Client(HTTP_ACCEPT_LANGUAGE=language)
    assert certificate in browser.get(Certificate.objects.first().get_absolute_url()).text
    assert results in browser.get("/events/hack/results/signature/").text


@pytest.mark.parametrize("name", ["L'équipe", "L’équipe"])
@pytest.mark.parametrize("typed", ["l'equipe", "l’equipe", "l´equipe"])
def test_search_treats_apostrophes_alike(world, name, typed):
    world.open_submissions()
    rename_team(world.access(world.participant), name=name)
    assert list(gallery(world.access(world.organizer), q=typed)) == [world.kite]
