"""Gathers what the results page shows, for the page itself, its preview, the API and the widget."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from django.http import HttpRequest

from evenhand.results.models import Award, Basis, Disclosure, Publication
from evenhand.results.notices import Notice, departed, notices
from evenhand.results.selectors import PublishedResults, pending_rounds
from evenhand.results.visibility import Detail, public_table, public_tracks
from events.access import Access
from events.models import Event, Prize
from judging import report
from judging.models import Amendment, Round
from judging.selectors import runs
from judging.standings import standings_context
from submissions.models import Project


@dataclass(frozen=True)
class ResultsPage:
    """One viewer's sight of the results, with one round's ranking open."""

    access: Access
    results: PublishedResults
    shown: Publication | None
    is_preview: bool = False
    vote_only: bool = False  # The vote's own page, which says nothing of the judges' prizes.

    @classmethod
    def opened_at(
        cls,
        access: Access,
        results: PublishedResults,
        round_id: str | None = None,
        version: str | None = None,
        *,
        is_preview: bool = False,
    ) -> "ResultsPage":
        """Open this round or, by default, the one that decided the top prize."""
        if results.publications and (round_id or version):
            return cls(access, results, results.pick(round_id, version), is_preview)
        deciding = [a.publication for a in results.prizes() if a.basis == Basis.SCORES]
        newest = list(results.newest().values())
        ranked = [shown for shown in newest if runs.ranks_any(shown.run)]
        return cls(
            access, results, next(iter(deciding or ranked[::-1] or newest), None), is_preview
        )

    @cached_property
    def versions(self) -> list[Publication]:
        """The open round's, the newest first."""
        shown = self.shown
        return [p for p in self.results.publications if shown and p.round_id == shown.round_id]

    @property
    def is_replaced(self) -> bool:
        return bool(self.versions) and self.shown is not self.versions[0]

    @cached_property
    def awards(self) -> list[Award]:
        """Every prize, as it stood with the open version."""
        as_of = self.shown.published_at if self.shown and self.is_replaced else None
        awards = self.results.prizes(as_of)
        return [a for a in awards if a.prize.kind == Prize.Kind.COMMUNITY or not self.vote_only]

    @property
    def in_brief(self) -> str:
        """The first winners on one line, for a link's preview."""
        won = (str(award) for award in self.awards if award.project_id and award.is_settled)
        return " · ".join(islice(won, 3))

    @property
    def shows_ranking(self) -> bool:
        """Whether to speak of the overall order. Beside a track's medals alone, it misleads."""
        return self.access.results_detail != Event.ResultsDetail.WINNERS or any(
            award.prize.kind == Prize.Kind.OVERALL and not award.amount for award in self.awards
        )

    @cached_property
    def rounds(self) -> list[Round]:
        return [p.round for p in self.results.newest().values() if runs.ranks_any(p.run)]

    @property
    def names_rounds(self) -> bool:
        return len(self.rounds) + len(self.pending) > 1

    @cached_property
    def table(self) -> report.ResultsTable | None:
        return public_table(self.access, self.shown.run) if self.shown else None

    @cached_property
    def departed(self) -> set[str]:
        return departed(self.access.event)

    @cached_property
    def notices(self) -> list[Notice]:
        if self.is_preview:
            return []
        gone = {
            a.project.external_id: a.title
            for a in self.awards
            if a.project and a.project.external_id in self.departed
        }
        if self.departed and self.shown and self.table:
            stored = runs.documents(self.shown.run)
            listed = (str(row["id"]) for row in stored.report["projects"][: len(self.table.rows)])
            gone |= {id: stored.titles[id] for id in listed if id in self.departed}
        return notices(self.access, self.results, list(gone.values()), vote_only=self.vote_only)

    @cached_property
    def correction(self) -> dict[str, Any] | None:
        """When the results were last corrected, and why."""
        # People can overrule the vote, and its prize then comes with a round.
        overruled = {award.round for award in self.awards} if self.vote_only else ()
        found = [
            (p.published_at, p.reason or _reopened_for(p))
            for p in self.results.publications
            if p.is_correction and (p.round in overruled or not self.vote_only)
        ]
        if self.results.tally and (version := self.results.tally.published) and version.reason:
            found.append((version.published_at, version.reason))
        return dict(zip(("at", "reason"), max(found), strict=True)) if found else None

    @cached_property
    def pending(self) -> list[Round]:
        return list(pending_rounds(self.access.event).exclude(pk__in=self.results.newest()))

    @cached_property
    def finalists(self) -> list[Project]:
        ids = {id for publication in self.results.publications for id in publication.finalists}
        if not (ids and self.pending) or self.access.results_detail == Detail.WINNERS:
            return []
        named = self.access.event.projects.submitted().filter(
            external_id__in=ids, rounds__in=self.pending
        )
        return list(named.distinct().select_related("version").order_by("version__title"))

    @cached_property
    def disclosed(self) -> list[str]:
        """The titles of entries whose team has an organizer. A hidden one's is empty."""
        teams = Disclosure.objects.filter(team__event=self.access.event).values("team")
        entries = self.access.event.projects.in_judging().filter(team__in=teams).order_by("pk")
        won = {award.project_id for award in self.awards}
        return [
            title if self.access.sees_entries or pk in won else ""
            for pk, title in entries.values_list("pk", "version__title")
        ]

    def context(self, request: HttpRequest) -> dict[str, Any]:
        """Return the context of results/results.html."""
        context: dict[str, Any] = {"results": self, "tally": self.results.tally}
        if self.shown:
            context |= {"publication": self.shown, "round": self.shown.round}
        if self.shown and runs.ranks_any(run := self.shown.run):
            access = self.access
            context |= standings_context(
                request,
                access,
                run,
                public_tracks(access, run),
                lambda track: public_table(access, run, track),
            )
            context |= {
                "run": run,
                "departed": sorted(self.departed),
                "amendments": list(self.shown.round.amendments.all()),
                "method": dict(Round.Method.choices).get(context["inputs"]["method"]),
            }
        return context


def _reopened_for(publication: Publication) -> str:
    reopenings = publication.round.amendments.filter(
        kind=Amendment.Kind.REOPENED, created_at__lte=publication.published_at
    )
    return reopenings.values_list("reason", flat=True).last() or ""
