"""Reads a DOGFOOD file into a batch."""

from evenhand.core.tabular.findings import Findings
from evenhand.imports.batch import (
    Batch,
    ImportedPerson,
    ImportedProject,
    ImportedReview,
    ImportedTeam,
)
from judging.models import Criterion
from judging.scoresheets.dogfood import DogfoodFile
from judging.scoresheets.dogfood_values import HIGHEST_MARK, LOWEST_MARK


def dogfood_batch(file: DogfoodFile, *, skip_invalid: bool = False) -> Batch:
    judges = {
        j.id: ImportedPerson(id=j.id, name=j.name, email=j.email, tracks=j.tracks)
        for j in file.judges
    }
    teams = {
        t.id: ImportedTeam(
            id=t.id, name=t.name, members=[ImportedPerson(email=m) for m in t.members]
        )
        for t in file.teams
    }
    projects = {
        p.id: ImportedProject(
            id=p.id,
            title=p.title,
            content={"summary": p.summary, "repo_url": p.repo_url},
            team=teams[p.team],
            track=p.track,
            submitted_at=p.submitted_at,
        )
        for p in file.projects
    }
    return Batch(
        findings=Findings(skip_invalid, list(file.warnings)),
        reading=["DOGFOOD"],
        tracks={track.id: track.name for track in file.tracks},
        judges=list(judges.values()),
        teams=list(teams.values()),
        projects=list(projects.values()),
        criteria=[
            Criterion(key, key.replace("_", " ").capitalize(), low=LOWEST_MARK, high=HIGHEST_MARK)
            for key in file.criteria
        ],
        reviews=[
            ImportedReview(judges[s.judge], projects[s.project], dict(s.criteria), s.comment)
            for s in file.scores
        ],
    )
