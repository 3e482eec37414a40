from functools import lru_cache

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

# Images are off because they would make readers' browsers call other sites.
_parser = MarkdownIt("js-default").disable("image")
_cleaner = nh3.Cleaner(
    url_schemes={"http", "https", "mailto"}, link_rel="nofollow noopener noreferrer ugc"
)


@lru_cache(maxsize=256)
def render_markdown(text: str) -> SafeString:
    tokens = _parser.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            # The page's own title is its only h1.
            token.tag = f"h{max(int(token.tag[1]), 2)}"
    return mark_safe(_cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})))
