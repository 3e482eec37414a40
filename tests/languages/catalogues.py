"""Finds the text to translate, and keeps the catalogues. `make translations` runs this.

Django's `makemessages` needs GNU gettext, and cannot leave out one function of a file.
"""

import ast
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import polib
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
LOCALE = ROOT / "evenhand/locale"
SOURCES = ["audit", "evenhand", "events", "judging", "submissions", "templates", "voting"]
# What the leading arguments of each function are, by polib's names.
ARGUMENTS = {
    "gettext": ["msgid"],
    "ngettext": ["msgid", "msgid_plural"],
    "pgettext": ["msgctxt", "msgid"],
    "npgettext": ["msgctxt", "msgid", "msgid_plural"],
}
ARGUMENTS["_"] = ARGUMENTS["gettext"]
STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
TEMPLATE_CALL = re.compile(rf"\b(?:n?p?gettext|_)\({STRING}(?:, {STRING})*")


def catalogue_paths():
    return sorted(LOCALE.glob("*/LC_MESSAGES/django.po"))


@cache
def messages(root=ROOT):
    """Return an empty entry for each message that has to be translated, by context and text."""
    lines = (LOCALE / "english_only.txt").read_text().splitlines()
    rules = [line for line in reversed(lines) if line and not line.startswith("#")]
    found = {}
    for path in sorted(path for source in SOURCES for path in (root / source).rglob("*.*")):
        file = path.relative_to(root).as_posix()
        for place, parts in _calls_in_file(path, file):
            rule = next((rule for rule in rules if fnmatchcase(place, rule.lstrip("!"))), "!")
            if rule.startswith("!"):
                entry = polib.POEntry(**parts, occurrences=[(file, "")])
                first = found.setdefault(entry.msgid_with_context, entry)
                first.msgid_plural = first.msgid_plural or entry.msgid_plural
    return found


def _calls_in_file(path, file):
    if path.suffix == ".py" and "gettext" in (source := path.read_text()):
        yield from _calls(ast.parse(source), f"{file}:")
    elif file.startswith("templates/"):
        for call in TEMPLATE_CALL.findall(templatize(path.read_text())):
            yield from _calls(ast.parse(f"{call})"), file)


def _calls(node, place, in_function=False):
    """Yield each call's place, as `path:Class.member`, and its texts."""
    for child in ast.iter_child_nodes(node):
        name = getattr(child, "name", None)
        if isinstance(child, ast.Assign):
            name = ast.unparse(child.targets[0])
        here = f"{place}{name}." if name and not in_function else place
        if isinstance(child, ast.Call) and child.args and isinstance(child.args[0], ast.Constant):
            function = re.sub("_(lazy|noop)$", "", getattr(child.func, "id", ""))
            if keys := ARGUMENTS.get(function):
                texts = {key: arg.value for key, arg in zip(keys, child.args, strict=False)}
                yield here.rstrip("."), texts
        yield from _calls(child, here, in_function or isinstance(child, ast.FunctionDef))


def update(path):
    """Give a catalogue today's messages, keeping its translations, and compile it."""
    catalogue = polib.pofile(path, wrapwidth=0)
    known = {entry.msgid_with_context: entry for entry in catalogue}
    catalogue.clear()
    for key, message in messages().items():
        entry = known.get(key, polib.POEntry(msgid=message.msgid, msgctxt=message.msgctxt))
        entry.occurrences, entry.msgid_plural = message.occurrences, message.msgid_plural
        if entry.msgid_plural and not entry.msgstr_plural:
            entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(range(forms_of(catalogue)), "")
        catalogue.append(entry)
    catalogue.save()
    catalogue.save_as_mofile(path.with_suffix(".mo"))
    return catalogue


def forms_of(catalogue):
    return int(re.search(r"nplurals=(\d)", catalogue.metadata["Plural-Forms"])[1])


if __name__ == "__main__":
    for path in catalogue_paths():
        print(f"{path.relative_to(ROOT)}: {len(update(path).untranslated_entries())} to translate")
