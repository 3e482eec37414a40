"""Reads a row's texts, links and tags into a project's content."""

import re

from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from evenhand.core.tabular.mapping import Cells
from evenhand.core.tabular.reader import quoted
from submissions import fields
from submissions.fields import INPUT_FIELDS, LINK_FIELDS, MAX_TAG_LENGTH, MAX_TAGS
from submissions.models import Content

CODE_HOST = re.compile(r"https?://(www\.)?(git(hub|lab)?|bitbucket|codeberg)\.", re.IGNORECASE)
clean_link = fields.LinkField().clean


def first_sentence(description: str) -> str:
    """Return the first sentence, past any headings such as Devpost's "Inspiration"."""
    lines = (line.strip() for line in description[:5000].splitlines() if line[:1] not in "#!<-*|")
    prose = next((line for line in lines if len(line.split()) > 4), "")
    return Truncator(re.split(r"(?<=\w\w[.!?])\s", prose.replace("**", ""))[0]).chars(160)


def read_content(number: int, cells: Cells, warnings: list[str], cut_tags: list[str]) -> Content:
    """Return the fields that the file has a column for, and warn of whatever does not fit."""
    cells = dict(cells)
    if len(cells.get("summary", "")) > INPUT_FIELDS["summary"].max_length:
        description = f"{cells['summary']}\n\n{cells.get('description', '')}".strip()
        cells |= {"summary": "", "description": description}
    links, spare = _read_links(number, cells, warnings)
    if spare:
        more = "\n".join(f"- <{link}>" for link in spare)
        cells["description"] = f"{cells.get('description', '')}\n\n{more}".strip()
    content: Content = {}
    for name, field in INPUT_FIELDS.items():
        if name in cells and field.kind in (fields.TEXT, fields.LONG_TEXT):
            text = " ".join(cells[name].split()) if field.kind == fields.TEXT else cells[name]
            content[name] = text[: (limit := field.max_length)]
            if len(text) > limit:
                warning = _("Row {row}: the {field} is cut to {limit:,} characters.")
                warnings.append(warning.format(row=number, field=field.label.lower(), limit=limit))
        elif name in cells and field.kind == fields.TAGS:
            tags = fields.split_tags(cells[name].replace(";", ","))
            content[name] = kept = [tag for tag in tags if len(tag) <= MAX_TAG_LENGTH][:MAX_TAGS]
            if kept != tags:
                cut_tags.append(cells["title"])
    return content | links


def _read_links(number: int, cells: Cells, warnings: list[str]) -> tuple[Content, list[str]]:
    """Return a link for each field that the file can fill, and those that are left over."""
    sources = {name: name for name in LINK_FIELDS if name in cells}
    if "page" in cells:
        sources["page"] = "live_url"
    links, spare = dict.fromkeys(sources.values(), ""), []
    for column, name in sources.items():
        for text in filter(None, re.split(r"[,;]\s+|\n|[,;](?=https?://)", cells[column])):
            try:
                link = clean_link(text)
            except ValidationError:
                warning = _("Row {row}: {text} is not a web address. The rest of the row counts.")
                warnings.append(warning.format(row=number, text=quoted(text)))
                continue
            is_code = name == "live_url" and "repo_url" not in cells and CODE_HOST.match(link)
            if not links.get(field := "repo_url" if is_code else name):
                links[field] = link
            elif link not in links.values():
                spare.append(link)
    return links, spare
