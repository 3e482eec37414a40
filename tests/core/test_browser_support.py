"""Holds scripts and stylesheets to Safari 15.0, Chrome 94 and Firefox 92."""

import re
from pathlib import Path

import pytest

from events.theme import accent_stylesheet

ROOT = Path(__file__).parents[2]
APPS = ["evenhand", "events", "judging", "submissions", "voting"]

# What one of the three lacks. Refinements that fail harmlessly, such as text-wrap, are allowed.
NEWER_CSS = re.compile(
    r"""
      \b(light-dark|color-mix|oklch|oklab|lch|lab|hwb|color|round|mod|anchor)\(
    | :(has\(|dir\(|modal|popover-open|user-(in)?valid|nth-child\([^)]*\ of\ )
    | @(container|layer|scope|property|starting-style)\b
    | \d(cq[whib]|cqmin|cqmax|[dsl]v[whib]|r?lh)\b
    | \b(subgrid|container-type|field-sizing|overflow(-[xy])?:\ clip)\b
    | @media[^{]*[<>]
    | &
    """,
    re.VERBOSE,
)
NEWER_JS = re.compile(
    r"""
      \.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|isWellFormed|toWellFormed
        |requestSubmit|showModal|showPicker|showPopover|checkVisibility|randomUUID|throwIfAborted
        |union|intersection|difference)\(
    | \.(submitter|inert)\b
    | \b(AbortSignal\.\w+|Object\.(hasOwn|groupBy)|Map\.groupBy|Array\.fromAsync|URL\.(canP|p)arse
        |Promise\.withResolvers|structuredClone|BroadcastChannel|requestIdleCallback
        |navigator\.locks)\b
    | \(\?<[=!] | \bstatic\ \{ | :has\( | :focus-visible | ^await\b | ^const\ .*=\ await\b
    """,
    re.VERBOSE | re.MULTILINE,
)


def sources(suffix):
    return [path for app in APPS for path in sorted((ROOT / app).glob(f"**/static/**/*.{suffix}"))]


def newer_css(text):
    return [found[0] for found in NEWER_CSS.finditer(re.sub(r"(?s)/\*.*?\*/", "", text))]


@pytest.mark.parametrize("path", sources("css"), ids=lambda path: path.name)
def test_a_stylesheet_needs_nothing_newer(path):
    assert newer_css(path.read_text()) == []


@pytest.mark.parametrize("path", sources("js"), ids=lambda path: path.name)
def test_a_script_needs_nothing_newer(path):
    assert [found[0] for found in NEWER_JS.finditer(path.read_text())] == []


def test_an_events_accent_needs_nothing_newer():
    assert newer_css(accent_stylesheet("aa3366")) == []


def test_newer_css_is_noticed():
    css = "a:has(b) { color: light-dark(red, blue); height: 9dvh; & i { top: 0 } }"
    assert newer_css(css) == [":has(", "light-dark(", "9dvh", "&"]
