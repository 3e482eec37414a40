"""A row's texts, links and tags, as an entry stores them."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from judging.scoresheets.dogfood import MAX_SUMMARY
from judging.scoresheets.fields import Cells
from submissions.content import LINKS, MAX_TAG_LENGTH, MAX_TAGS, Link
from submissions.models import Content

MAX_DESCRIPTION = 50_000
CODE_HOST = re.compile(r"https?://(www\.)?(git(hub|lab)?|bitbucket|codeberg)\.", re.IGNORECASE)
LINK_FIELD = Link()


def read_content(number: int, cells: Cells, warnings: list[str]) -> Content:
    """Only what the file has a column for. What an entry has no room for is told, and left."""
    content: Content = {name: cells[name] for name in ("summary", "description") if name in cells}
    if len(summary := content.get("summary", "")) > MAX_SUMMARY:
        description = f"{summary}\n\n{content.get('description', '')}".strip()
        content |= {"summary": "", "description": description}
    elif summary:
        content["summary"] = " ".join(summary.split())
    links, spare = _links(number, cells, warnings)
    if spare:
        more = "\n".join(f"- <{link}>" for link in spare)
        content["description"] = f"{content.get('description', '')}\n\n{more}".strip()
    if len(content.get("description", "")) > MAX_DESCRIPTION:
        content["description"] = content["description"][:MAX_DESCRIPTION]
        warning = _("Row {row}: the description is cut to {limit:,} characters.")
        warnings.append(warning.format(row=number, limit=MAX_DESCRIPTION))
    if "tags" in cells:
        typed = (" ".join(tag.split()) for tag in re.split("[,;]", cells["tags"]))
        tags = list({fold(tag): tag for tag in typed if tag}.values())
        content["tags"] = [tag for tag in tags if len(tag) <= MAX_TAG_LENGTH][:MAX_TAGS]
        if content["tags"] != tags:
            warning = _("Row {row}: only {count} of {total} tags fit.")
            warnings.append(warning.format(row=number, count=len(content["tags"]), total=len(tags)))
    return content | links


def _links(number: int, cells: Cells, warnings: list[str]) -> tuple[dict[str, str], list[str]]:
    """A link for each field that the file can fill, and those that are left over."""
    sources = {name: name for name in LINKS if name in cells}
    if "page" in cells:
        sources["page"] = "live_url"
    links, spare = dict.fromkeys(sources.values(), ""), []
    for column, name in sources.items():
        for text in filter(None, re.split(r"[,;]\s+|\n|[,;](?=https?://)", cells[column])):
            try:
                link = LINK_FIELD.clean(text)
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
