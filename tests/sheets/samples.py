"""A small invented event, as a DOGFOOD document."""


def project(key, title, team, hour):
    return {
        "id": key,
        "team": team,
        "track": "t1",
        "title": title,
        "summary": "Does a thing.",
        "repo_url": f"https://example.org/{title.lower()}",
        "submitted_at": f"2026-05-01T{hour}:00:00Z",
    }


def score(judge, entry, craft, idea):
    marks = {"craft": craft, "idea": idea}
    return {"judge": judge, "project": entry, "criteria": marks, "comment": "Neat."}


EVENT = {
    "event": {"id": "e1", "name": "Harbour Hack", "submissions_close": "2026-05-01T18:00:00Z"},
    "tracks": [{"id": "t1", "name": "Open"}],
    "judges": [
        {"id": "j1", "name": "Ines Roy", "email": "ines@example.org", "tracks": ["t1"]},
        {"id": "j2", "name": "Omar Sy", "email": "omar@example.org", "tracks": []},
    ],
    "teams": [
        {"id": "m1", "name": "Gulls", "members": ["kit@example.org"]},
        {"id": "m2", "name": "Terns", "members": []},
    ],
    "projects": [project("p1", "Buoy", "m1", 10), project("p2", "Anchor", "m2", 11)],
    "scores": [
        score("j1", "p1", 5, 4),
        score("j1", "p2", 3, 2),
        score("j2", "p1", 4, 4),
        score("j2", "p2", 2, 1),
    ],
}
