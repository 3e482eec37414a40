from collections.abc import Mapping, Sequence

from evenhand.portal.arrivals.batch import Batch, PersonRow, ProjectRow, ReviewRow, TeamRow
from judging.models import Criterion
from judging.sheets.dogfood import HIGHEST_MARK, LOWEST_MARK, DogfoodFile
from judging.sheets.findings import Findings
from submissions.models import Content


def dogfood_batch(
    file: DogfoodFile,
    *,
    skip_invalid: bool = False,
    criteria: Sequence[Criterion] = (),
    more_content: Mapping[str, Content] | None = None,
) -> Batch:
    judges = {
        j.id: PersonRow(id=j.id, name=j.name, email=j.email, tracks=j.tracks) for j in file.judges
    }
    teams = {
        t.id: TeamRow(id=t.id, name=t.name, members=[PersonRow(email=m) for m in t.members])
        for t in file.teams
    }
    projects = {
        p.id: ProjectRow(
            id=p.id,
            title=p.title,
            content={"summary": p.summary, "repo_url": p.repo_url}
            | (more_content or {}).get(p.id, {}),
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
        criteria=criteria
        or [
            Criterion(key, key.replace("_", " ").capitalize(), low=LOWEST_MARK, high=HIGHEST_MARK)
            for key in file.criteria
        ],
        reviews=[
            ReviewRow(judges[s.judge], projects[s.project], dict(s.criteria), s.comment)
            for s in file.scores
        ],
    )
