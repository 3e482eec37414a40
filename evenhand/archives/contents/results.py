from collections.abc import Iterator
from typing import Annotated, Any, NotRequired, TypedDict

from django.utils.translation import gettext as _
from pydantic import StringConstraints

from evenhand.archives.container import MB, parse_json
from evenhand.archives.table import ArchiveTable, Ids, Rows
from evenhand.certificates.models import Certificate, SignedResults
from evenhand.certificates.records import verified_record
from evenhand.core.hashing import sha256
from evenhand.core.typed_json import is_valid
from evenhand.results.models import Award, Decision, Disclosure, Lottery, Publication, Scorecard
from evenhand.sponsors.models import SponsorLink, SponsorNote
from events.models import Track
from judging.engine.pairwise import AnyReport
from judging.inputs import Inputs
from judging.models import Budget, Meeting, RankingRun

AMOUNTS = dict[str, Annotated[str, StringConstraints(pattern=r"^[0-9]{1,12}\.[0-9]{2}$")]]


class CriterionMeans(TypedDict):
    label: str
    high: float
    lower_is_better: NotRequired[bool]
    mean: float | None
    everyone: float | None


def check_run(run: RankingRun, rows: Rows) -> Iterator[str]:
    hints = {"inputs": Inputs, "result": AnyReport} if run.is_done else {"inputs": Inputs}
    for name, hint in hints.items():
        text = getattr(run, name)
        if sha256(text) != getattr(run, f"{name}_hash"):
            yield _("The column %s does not match its hash.") % name
        elif not is_valid(parse_json(text.encode(), _("A ranking run")), hint):
            yield _("The column %s is not as the engine writes it.") % name


def check_publication(publication: Publication, rows: Rows) -> Iterator[str]:
    if publication.run.round is not publication.round or not publication.run.is_done:
        yield _("Its run is not a finished one of its round.")


def check_signed(row: Certificate | SignedResults, rows: Rows) -> None:
    """Check the row's signature, without adding its key to this installation's own."""
    verified_record(row)


def terms_by_id(line: dict[str, Any], ids: Ids) -> None:
    """Replace the track's primary key in `Prize.terms` with its id in the archive."""
    kind, track, places = line["terms"].split()
    line["terms"] = (
        f"{kind} {ids[Track].get(int(track), '?') if track.isdigit() else track} {places}"
    )


def terms_by_key(decision: Decision, rows: Rows) -> None:
    kind, track, places = decision.terms.split()
    if kind == "track":
        decision.terms = f"{kind} {rows[Track][track].pk if track in rows[Track] else '?'} {places}"


def check_decision(decision: Decision, rows: Rows) -> Iterator[str]:
    if len(decision.terms.split()) != 3:
        yield _("Its terms are not a prize's kind, track and places.")


def check_meeting(meeting: Meeting, rows: Rows) -> Iterator[str]:
    if meeting.run.round is not meeting.round:
        yield _("Its ranking is another round's.")
    if not meeting.round.is_past_close:
        yield _("Its round has not closed.")


TABLES = [
    ArchiveTable(
        "runs",
        RankingRun,
        "round number state created_at inputs inputs_hash result result_hash",
        check=check_run,
        max_line_bytes=128 * MB,
    ),
    ArchiveTable("meetings", Meeting, "round run opened_at", check=check_meeting),
    ArchiveTable(
        "decisions",
        Decision,
        "run prize kind terms winners chosen reserves amounts waitlist by_sponsor reason",
        json_types={
            "winners": list[str],
            "chosen": list[str],
            "reserves": list[str],
            "amounts": AMOUNTS,
            "waitlist": list[str],
        },
        check=check_decision,
        on_export=terms_by_id,
        on_restore=terms_by_key,
    ),
    ArchiveTable(
        "publications",
        Publication,
        "round number run published_at reason only_adds finalists waitlist",
        json_types={"finalists": list[str], "waitlist": list[str]},
        check=check_publication,
    ),
    ArchiveTable(
        "awards",
        Award,
        """publication prize project prize_name title basis by_sponsor amount currency shared close
        reason""",
    ),
    ArchiveTable("budgets", Budget, "prize question total currency"),
    ArchiveTable(
        "lotteries",
        Lottery,
        "prize ahead pool fixed_at seed",
        json_types={"ahead": AMOUNTS, "pool": AMOUNTS},
    ),
    ArchiveTable("sponsor_links", SponsorLink, "prize invitation_number"),
    ArchiveTable("sponsor_notes", SponsorNote, "link project text"),
    ArchiveTable("disclosures", Disclosure, "team created_at"),
    ArchiveTable(
        "scorecards",
        Scorecard,
        "publication project ranked_as criteria feedback",
        json_types={"criteria": list[CriterionMeans], "feedback": list[str]},
    ),
    ArchiveTable(
        "signed_results",
        SignedResults,
        "publication record signature public_key",
        check=check_signed,
    ),
    ArchiveTable(
        "certificates",
        Certificate,
        """code kind name person project prize issued_at ending ended_at reason record signature
        public_key""",
        check=check_signed,
    ),
]
