import re

import polib
import pytest
from django.conf import settings
from django.utils.translation import to_locale

from tests.languages.catalogues import catalogue_paths, forms_of, messages

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdgr]|%%|\{[\w.]*(?=[:}])|<[^>]+>")
each_catalogue = pytest.mark.parametrize("path", catalogue_paths(), ids=lambda p: p.parts[-3])


def test_every_language_has_a_catalogue():
    offered = {to_locale(code) for code, _name in settings.LANGUAGES} - {"en"}
    assert {path.parts[-3] for path in catalogue_paths()} == offered


@each_catalogue
def test_the_catalogue_translates_exactly_the_messages_in_use(path):
    translated = {
        e.msgid_with_context: e.msgid_plural for e in polib.pofile(path).translated_entries()
    }
    in_use = {key: entry.msgid_plural for key, entry in messages().items()}
    assert translated == in_use, "Run `make translations`, and translate what it adds."


@each_catalogue
def test_translations_keep_their_placeholders_markup_and_plural_forms(path):
    catalogue = polib.pofile(path)
    for entry in catalogue.translated_entries():
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert len(forms) == (forms_of(catalogue) if entry.msgid_plural else 1), entry.msgid
        for number, text in enumerate(forms):
            source = entry.msgid_plural if number else entry.msgid
            assert sorted(PLACEHOLDER.findall(text)) == sorted(PLACEHOLDER.findall(source)), text
            # Translations are trusted as HTML, and some stand in attributes.
            assert text.count('"') == source.count('"'), text


@each_catalogue
def test_the_compiled_catalogue_is_current(path):
    compiled = path.with_suffix(".mo").read_bytes()
    assert compiled == polib.pofile(path).to_binary(), "Run `make translations`."


def test_the_organizers_text_is_left_out_by_file_and_by_function():
    assert "Submissions have closed." in messages()
    assert "Only judges have tracks." not in messages()  # From the same file.
    assert "share of comparisons\x04Won" in messages()
