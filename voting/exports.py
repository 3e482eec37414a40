"""The vote and the comments as spreadsheet rows."""

from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.core.tabular.writer import csv_response
from events.access import Access, Permission
from voting.selectors.comments import all_comments
from voting.selectors.polls import poll_of
from voting.selectors.tally import tally_for

CHUNK = 1000


def vote_tally_csv(access: Access) -> StreamingHttpResponse:
    """The tally as a spreadsheet, for those who may see it."""
    rows = ([*standing, standing.clear] for standing in tally_for(access).standings)
    header = ["rank", "project", "title", "votes", "voters", "lead", "margin", "clear"]
    return csv_response(f"{access.event.slug}-tally.csv", header, rows)


def ballots_csv(access: Access) -> StreamingHttpResponse:
    """Every ballot's choices under its pseudonym, in no telling order, once voting has closed."""
    access.require(Permission.MANAGE)
    if not poll_of(access).has_closed:
        # Two downloads would show the whole ballot of whoever was seen voting between them.
        raise Conflict(_("Ballots can be downloaded once voting closes."), code="voting_open")
    stored = access.event.ballots.order_by("external_id")
    titles = dict(access.event.projects.values_list("external_id", "version__title"))
    rows = (
        [pseudonym, project, votes, verdict, titles.get(project)]
        for pseudonym, choices, verdict in stored.values_list(
            "external_id", "choices", "verdict__kind"
        ).iterator(CHUNK)
        for project, votes in sorted(choices.items())
    )
    header = ["ballot", "project", "votes", "verdict", "title"]
    return csv_response(f"{access.event.slug}-ballots.csv", header, rows)


def comments_csv(access: Access) -> StreamingHttpResponse:
    """Every comment, hidden ones included."""
    columns = ["external_id", "project__external_id", "author_name", "badge", "hidden", "text"]
    stored = (
        all_comments(access)
        .order_by("pk")
        .values_list("created_at", "project__version__title", *columns)
    )
    rows = (
        [*cells, written.isoformat(), title] for written, title, *cells in stored.iterator(CHUNK)
    )
    header = ["id", "project", "author", "badge", "hidden", "text", "written_at", "title"]
    return csv_response(f"{access.event.slug}-comments.csv", header, rows)
