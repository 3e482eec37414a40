"""What to send in order to time a write."""

from html.parser import HTMLParser
from typing import Any

from tests.api.document import json_body, operations


def example(route: str, method: str) -> dict[str, Any] | None:
    """The OpenAPI document's."""
    abouts = (about for *known, _path, about in operations() if known == [route, method])
    return (json_body(next(abouts, {})) or {}).get("example")


class FormAsShown(HTMLParser):
    """The values that a page's fields hold before anybody types."""

    def __init__(self, page: bytes) -> None:
        super().__init__()
        self.values: dict[str, list[str]] = {}
        self.open_field = ""
        self.feed(page.decode())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        has = dict(attrs)
        name, value = has.get("name") or "", has.get("value") or ""
        if tag in ("select", "textarea"):
            self.open_field = name
        elif tag == "option" and "selected" in has:
            self.values.setdefault(self.open_field, []).append(value)
        elif tag == "input" and ("checked" in has or has.get("type") not in ("checkbox", "radio")):
            self.values.setdefault(name, []).append(value or "on" * ("checked" in has))

    def handle_data(self, data: str) -> None:
        if self.lasttag == "textarea" and self.open_field:
            self.values[self.open_field] = [data]

    def handle_endtag(self, tag: str) -> None:
        if tag in ("select", "textarea"):
            self.open_field = ""
