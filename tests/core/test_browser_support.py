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


def sources(suffix):
    return [path for app in APPS for path in sorted((ROOT / app).glob(f"**/static/**/*.{suffix}"))]


def newer_css(text):
    return [found[0] for found in NEWER_CSS.finditer(re.sub(r"(?s)/\*.*?\*/", "", text))]


@pytest.mark.parametrize("path", sources("css"), ids=lambda path: path.name)
def test_a_stylesheet_needs_nothing_newer(path):
    assert newer_css(path.read_text()) == []


def test_an_events_accent_needs_nothing_newer():
    assert newer_css(accent_stylesheet("aa3366")) == []


def test_newer_css_is_noticed():
    css = "a:has(b) { color: light-dark(red, blue); height: 9dvh; & i { top: 0 } }"
    assert newer_css(css) == [":has(", "light-dark(", "9dvh", "&"]
