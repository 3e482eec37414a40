"""A seeded DOGFOOD file of any size."""

import json
import random

WORDS = "amber basin cedar delta ember fjord grove harbour inlet juniper kelp lagoon meadow north"
CRITERIA = ["impact", "execution", "originality"]


def dogfood_file(slug: str, projects: int) -> bytes:
    """Three judges for every ten projects (at least 64), in eight tracks; four reviews each."""
    chance, words = random.Random(projects), WORDS.split()
    panel = max(projects * 3 // 80, 8)
    judges = [[f"j{track}_{seat}" for seat in range(panel)] for track in range(8)]
    leniency = {judge: chance.gauss(0, 0.4) for track in judges for judge in track}
    entries, scores = [], []
    for number in range(projects):
        entries.append(
            {
                "id": f"p{number}",
                "team": f"t{number}",
                "track": f"k{number % 8}",
                "title": f"{' '.join(chance.sample(words, 2)).title()} {number}",
                "summary": " ".join(chance.choices(words, k=12)),
                "repo_url": f"https://example.org/{number}",
                "submitted_at": "2026-01-01T12:00:00Z",
            }
        )
        quality = chance.gauss(3.2, 0.5)
        for judge in chance.sample(judges[number % 8], 4):
            marks = (round(chance.gauss(quality + leniency[judge], 0.7)) for _ in CRITERIA)
            criteria = {key: min(5, max(1, m)) for key, m in zip(CRITERIA, marks, strict=True)}
            scores.append({"judge": judge, "project": f"p{number}", "criteria": criteria})
    document = {
        "event": {"id": slug, "name": slug, "submissions_close": "2026-01-02T00:00:00Z"},
        "tracks": [{"id": f"k{track}", "name": f"Track {track}"} for track in range(8)],
        "judges": [
            {"id": judge, "name": judge, "email": f"{judge}@example.org", "tracks": [f"k{track}"]}
            for track, seats in enumerate(judges)
            for judge in seats
        ],
        "teams": [
            {"id": f"t{n}", "name": f"Team {n}", "members": [f"{m}{n}@example.org" for m in "abc"]}
            for n in range(projects)
        ],
        "projects": entries,
        "scores": scores,
    }
    return json.dumps(document).encode()


def description(number: int) -> str:
    """About 1,400 characters of Markdown, different for each project."""
    chance, words = random.Random(number), WORDS.split()

    def some(count: int) -> str:
        return " ".join(chance.choices(words, k=count)).capitalize()

    points = "".join(f"- **{some(1)}** {some(8)}\n" for _ in range(4))
    return f"{some(60)}.\n\n## {some(3)}\n\n{some(70)}.\n\n{points}\n{some(40)}."
