import re

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.core import markdown
from evenhand.core.markdown import render_markdown, validate_markdown

REL = 'rel="nofollow noopener noreferrer ugc"'
WIDE_HEAD = "|a" * 256 + "|\n" + "|-" * 256 + "|\n"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("<div>\n*a* <!-- b -->", "<p>&lt;div&gt;\n<em>a</em> &lt;!-- b --&gt;</p>"),
        (r"`List<T>` \<b>", "<p><code>List&lt;T&gt;</code> &lt;b&gt;</p>"),
        ("[a](javascript:alert(1))", f"<p><a {REL}>a</a></p>"),
        ("[a](<b c>)", f'<p><a href="b%20c" {REL}>a</a></p>'),
        ("<https://e.org>", f'<p><a href="https://e.org" {REL}>https://e.org</a></p>'),
        ("# Big", "<h2>Big</h2>"),
        ("![a](https://e.org/a.png)", f'<p>!<a href="https://e.org/a.png" {REL}>a</a></p>'),
        ("5~10 or 20~30, ~~40~~", "<p>5~10 or 20~30, <del>40</del></p>"),
    ],
)
def test_markdown_runs_no_script_and_loads_nothing(text, html):
    assert render_markdown(text).strip() == html


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"<>/![]()\\`\n\t @:?-", "img", "b", "div", " src=x", "\ufdd0"])))
def test_no_typed_tag_becomes_one(parts):
    tags = set(re.findall(r"<(\w+)", render_markdown("".join(parts))))
    assert tags <= {"p", "a", "code", "pre", "br", "hr", "h2", "ul", "li", "blockquote"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (WIDE_HEAD + "x\n" * 24_000, markdown.TOO_MANY_CELLS),
        (WIDE_HEAD + "x\r" * 24_000, markdown.TOO_MANY_CELLS),
        (WIDE_HEAD + "x\n" * 200, markdown.TOO_LONG),
        ("[a]: /u '" + '"' * 25_000 + "'\n\n" + "[a]" * 8000, markdown.TOO_LONG),
        (">" * 25_000 + "a\n" + "b\n" * 12_000, markdown.TOO_DEEP),
        ("- " * 101 + "a", markdown.TOO_DEEP),
        ("*a " * 8000 + " a*" * 8000, markdown.TOO_DEEP),
    ],
    ids=["cells", "returns", "tags", "reused title", "quotes", "lists", "emphasis"],
)
def test_costly_text_is_refused_with_its_cause(text, problem):
    with pytest.raises(ValidationError) as refusal:
        validate_markdown(text)
    assert refusal.value.messages == [problem]


def test_a_long_table_and_a_long_quotation_are_shown():
    table = "|a|b|c|d|e|\n|-|-|-|-|-|\n" + "|one|two|3|4|five|\n" * 2500
    assert render_markdown(table).count("<td>") == 12_500
    assert render_markdown(">" * 90 + " a\n" + "b\n" * 24_900).count("<blockquote>") == 90


@pytest.mark.parametrize("text", ["Only *once*", ">" * 102])
def test_a_text_is_rendered_once(text):
    assert render_markdown(text) is render_markdown(text)
