"""Score sheets: printing them, and typing them back in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import activate
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate
from judging.floor.models import Printout
from judging.floor.paper import MOST_ROWS, PaperSheet, paper_names, printed_sheets, score_sheets
from judging.floor.plan import plan_of
from judging.floor.services.paper import enter_score_sheet, make_sheets
from judging.forms import field_for
from judging.models import Round
from judging.modes import mode_of
from judging.selectors import rounds
from judging.services.reviews import MAX_COMMENT
from judging.services.rounds import require_unpublished

SHEETS_PER_PAGE, SPARE_ROWS = 50, 2
ROOMY_BOXES = 6  # More do not fit across a page unless their headings break.
ROWS = MOST_ROWS + SPARE_ROWS


class PaperSheetForm(forms.Form):
    """A grid, with a field named `<row>.<column>` in each cell."""

    def __init__(self, data: Any, *, round: Round) -> None:
        super().__init__(data)
        judges = [(judge.external_id, str(judge)) for judge in round.panel().order_by("name")]
        self.fields["judge"] = forms.ChoiceField(label=_("Judge"), choices=[("", ""), *judges])
        self.items, self.columns = mode_of(round).items, mode_of(round).paper_columns()
        by_column = {item.field_name: item for item in self.items}
        for row in range(1, ROWS + 1):
            for column in self.columns:
                self.fields[f"{row}.{column}"] = (
                    field_for(by_column[column])
                    if column in by_column
                    else forms.CharField(required=False, max_length=MAX_COMMENT)
                )

    def grid(self) -> list[list[tuple[str, forms.BoundField]]]:
        return [
            [(heading, self[f"{row}.{column}"]) for column, heading in self.columns.items()]
            for row in range(1, ROWS + 1)
        ]

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for row in range(1, ROWS + 1):
            cells = {column: self.cleaned_data[f"{row}.{column}"] for column in self.columns}
            cells |= {"marks": {}, "answers": {}}
            for item in self.items:
                if (given := cells.pop(item.field_name)) not in (None, ""):
                    cells["marks" if item.is_mark else "answers"][item.key] = given
            # A printed table with nothing beside it is one that the judge did not get to.
            is_blank = self.items and not (cells["marks"] or cells["answers"] or cells["feedback"])
            rows.append({} if is_blank else cells)
        return rows


@event_page(Permission.MANAGE, post=True)
def sheets(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    if request.method == "POST":
        make_sheets(access, round_id=round_id)
        return redirect(request.path)
    round = rounds.round(access, round_id)
    activate(access.event.language)
    printout = getattr(round, "printout", None)
    shown = printed_sheets(access, printout) if printout else score_sheets(access, round)
    page = paginate(request, shown, SHEETS_PER_PAGE)
    mode = mode_of(round)
    boxes = (
        len(mode.criteria) + 1 + round.rubric.points if mode.criteria else len(mode.paper_columns())
    )
    about = {"round": round, "printout": printout, "criteria": mode.items}
    headings = [(criterion.label, round.rubric.hint(criterion)) for criterion in mode.criteria]
    asked = {"questions": [item for item in mode.items if not item.is_mark], "boxes": boxes}
    under_each = render_to_string("floor/sheet_questions.html", asked) if asked["questions"] else ""
    # Template loops over every cell of fifty sheets would cost more than the rest of the page.
    context = {
        "title": _("Score sheets"),
        "page": page,
        "head": render_to_string("floor/sheet_head.html", about),
        "columns": render_to_string("floor/sheet_columns.html", about | {"headings": headings}),
        "has_questions": bool(under_each),
        "is_crowded": boxes > ROOMY_BOXES,
        "sheets": [(sheet.name, _printed_rows(sheet, boxes, under_each)) for sheet in page],
    }
    return render(request, "floor/print_sheets.html", context)


def _printed_rows(sheet: PaperSheet, boxes: int, under_each: str) -> SafeString:
    row = (
        '<tr><td><strong>{}</strong> {}</td><td><div class="title">{}</div></td>'
        + "<td></td>" * boxes
        + "</tr>{}"
    )
    named = [(stand.table, stand.zone, stand.title) for stand in sheet.stands]
    return format_html_join(
        "", row, [(*cells, under_each) for cells in named + [("", "", "")] * SPARE_ROWS]
    )


@event_page(Permission.MANAGE, post=True)
def typing(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    round = rounds.round(access, round_id)
    form = PaperSheetForm(posted(request), round=round)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            require_unpublished(round)
            judge = attempt.values()["judge"]
            count = enter_score_sheet(access, round_id=round_id, judge=judge, rows=form.rows())
            messages.success(request, _("Rows typed in and marked as from paper: %d.") % count)
            return redirect(request.path)
    printout = getattr(round, "printout", None)
    return attempt.render_admin(
        "floor/typing.html",
        title=_("Type in a score sheet"),
        round=round,
        printout=printout,
        printed=_printed_tables(access, printout) if printout and form.items else {},
    )


def _printed_tables(access: Access, printout: Printout) -> dict[str, list[str]]:
    """Return what to put in the first column, for each judge who has a printed sheet."""
    name = paper_names(plan_of(printout.round)).unambiguous
    return {
        sheet.judge: [
            name(stand.project, stand.table, f"{stand.table} {stand.zone}", stand.title)
            for stand in sheet.stands
        ]
        for sheet in printed_sheets(access, printout)
    }
