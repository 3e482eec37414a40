"""Every page, as each kind of user gets it in another language."""

import re
from html.parser import HTMLParser

import polib
import pytest
from django.apps import apps
from django.db import transaction
from django.utils.translation import trans_real

from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.isolation.test_matrix import listed_methods
from tests.world import Api, signed_in

PSEUDO = "de-at"  # A variant, so that it writes decimals with a comma.
MARKED = re.compile("⟦[^⟦⟧]*⟧")
WORD = re.compile(r"[^\W\d_]{3,}")
READ_ALOUD = {"alt", "aria-label", "placeholder", "title"}
READ_BY_PROGRAMS = re.compile("value|min|max|step|style|width|height|c?[xy][12]?|data-.*")
NAMES = "Evenhand English Deutsch Español Français Português Pseudo testserver http localhost"
ROLES = ["visitor", "participant", "judge"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.values, self.in_code = [], [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.in_code = tag in ("code", "pre", "script")
        self.texts += [value or "" for name, value in attributes if name in READ_ALOUD]
        self.values += [value or "" for name, value in attributes if READ_BY_PROGRAMS.match(name)]

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, text):
        self.texts += [] if self.in_code else [text]

    def unmarked_words(self):
        text, found = re.sub(r"\S*(\d\w*[a-z]|://)[^\s⟦⟧]*", mark_only, " ".join(self.texts)), 1
        while found:
            text, found = MARKED.subn(" ", text)
        return {word for word in WORD.findall(text) if not word.isupper()}  # Zones and codes.


def mark_only(match):
    """Drop a hash, a code or an address, but not the marks around it."""
    return re.sub("[^⟦⟧]", "", match[0])


@pytest.fixture
def pseudo_language(settings, tmp_path):
    """A language that puts marks around each message that every real one translates."""
    real = [trans_real.translation(code)._catalog for code, _name in settings.LANGUAGES[1:]]
    keys = set.intersection(*(set(catalogue.keys()) for catalogue in real)) - {"", "j F Y"}
    german, pseudo = real[0], polib.POFile()
    pseudo.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for key in keys:
        if isinstance(key, str):
            pseudo.append(polib.POEntry(msgid=key, msgstr=f"⟦{german[key]}⟧"))
        elif key[1] == 0:
            forms = {form: f"⟦{german[key[0], form]}⟧" for form in (0, 1)}
            pseudo.append(polib.POEntry(msgid=key[0], msgid_plural="s", msgstr_plural=forms))
    (folder := tmp_path / "de_AT/LC_MESSAGES").mkdir(parents=True)
    pseudo.save_as_mofile(folder / "django.mo")
    settings.LOCALE_PATHS = [tmp_path]
    settings.LANGUAGES = [*settings.LANGUAGES, (PSEUDO, "Pseudo")]


def stored_text():
    rows = (model._base_manager.values_list() for model in apps.get_models())
    return " ".join(str(row) for table in rows for row in table)


def answers(world, targets, role, language, kind=""):
    """Yield each answer that the role may have, and then undo what its request stored."""
    who = None if role == "visitor" else getattr(world, role)
    for route, parameters in all_routes().items():
        if not route.startswith(kind) or route in ("account_logout", "api:schema"):
            continue
        for method in {"GET", "POST"} & set(listed_methods(route)):
            if role in allowed(route, method):
                with transaction.atomic():
                    client = Api(who) if route.startswith("api:") else signed_in(who)
                    path = targets.path(route, parameters)
                    yield route, client.generic(method, path, HTTP_ACCEPT_LANGUAGE=language)
                    transaction.set_rollback(True)


def text_of(response):
    return response.getvalue().decode(errors="replace")


def is_page(response):
    return response.get("Content-Type", "").startswith("text/html")


@pytest.mark.parametrize("role", ROLES)
def test_no_text_is_untranslated_and_no_translation_is_stored(world, pseudo_language, role):
    targets, left, pages = Targets(world), {}, 0
    world.change_event(language=PSEUDO)  # For its certificates.
    users_words = set(WORD.findall(f"{stored_text()} {NAMES}"))
    for route, response in answers(world, targets, role, PSEUDO):
        text = text_of(response)
        if is_page(response) and not route.startswith("api:"):
            pages += "⟦" in text
            if words := Page(text).unmarked_words() - users_words:
                left[route] = sorted(words)
            assert not [v for v in Page(text).values if re.fullmatch(r"-?\d+,\d+%?", v)], route
        elif route not in ("api:floor_entry", "api:floor_walk", "api:own_floor"):
            assert "⟦" not in text, route
        if response.wsgi_request.method == "POST" and not route.startswith("api:"):
            assert "⟦" not in stored_text(), route
    assert left == {}, left
    assert pages > 15


@pytest.mark.slow
def test_the_admin_is_english_and_its_paper_is_in_the_events_language(world, pseudo_language):
    targets = Targets(world)
    world.change_event(language=PSEUDO)
    found = answers(world, targets, "organizer", PSEUDO, "admin:")
    marked = {route for route, response in found if "⟦" in text_of(response)}
    paper = {"floor_sheets", "printed_badges", "table_cards", "sponsor_cards", "vote_slips"}
    assert marked == {f"admin:{name}" for name in paper}


def test_the_search_finds_text_that_is_not_marked():
    page = Page('<p title="Hello">⟦Von ⟦Team⟧ <b>Kite</b>⟧ and more</p><code>evenhand rank</code>')
    assert page.unmarked_words() == {"Hello", "and", "more"}
