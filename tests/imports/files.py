"""Small files in the layouts that organizers bring, and ways to import them."""

import json
from io import StringIO
from tempfile import NamedTemporaryFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from events.models import Event
from tests.world import API, Api

PAGE = "https://reedhack.devpost.example/submissions"
VISIBLE = "Submitted (Gallery/Visible)"
DEVPOST = f'''\
Project Title,Submission Url,Project Status,Project Submitted At,About The Project,\
"""Try it out"" Links",Opt-In Prizes,Built With,Submitter First Name,Submitter Last Name,\
Submitter Email,What's your table number?,Which track is it in?,Additional Team Member Count,\
Team Member 1 First Name,Team Member 1 Last Name,Team Member 1 Email,...
Ferry Bell,{PAGE}/11-ferry-bell,{VISIBLE},04/05/2026 17:20:00,"Rings
early.","https://bell.example, github.com/reed/bell","Best Sound, Best for Boats, Docks, and \
Piers","go, htmx",Åsa,Berg,asa@example.org,Table 4,Sea,2,Bo,Dahl,bo@example.org,Cy,Ek,cy@example.org
Moss Map,{PAGE}/12-moss-map,{VISIBLE},04/05/2026 17:25:00,Maps moss.,,Best Sound,,Di,Fors,\
di@example.org,4,Land,1,Bo,Dahl,Bo@Example.org
Untitled,,Draft,,,,,,Eli,Gran,eli@example.org,,,0
Old Oar,{PAGE}/14-old-oar,Submitted (Hidden),04/05/2026 17:30:00,Gone.,,,,Fay,Holm,\
fay@example.org,9,Sea,0
Moss Map,{PAGE}/15-moss-map-x,{VISIBLE},04/05/2026 17:35:00,Another.,,,,Gus,Ilke,gus@example.org,\
,Land,0
'''
GAVEL_ITEMS = (
    'Reed Pipe,A1,"Plays, softly"\nSalt Lamp,Table 2,Glows\nTar Pot,B3,Seals\nUrn,B4,Holds\n'
)
GAVEL_JUDGES = "Ines Roe,ines@example.org,Sponsor\nOmar Sy,omar@example.org,\n"
GAVEL_EXPORT = "Name,Email,Description,Secret\nInes Roe,ines@example.org,Sponsor,opensesame42\n"
GAVEL_DECISIONS = """\
Annotator ID,Winner ID,Loser ID,Time
1,3,1,2026-04-06 10:00:00.5
1,1,2,2026-04-06 10:05:00.5
2,3,2,2026-04-06 10:10:00.5
"""
JURY_UPLOAD = 'Reed Pipe,Plays,https://p.example/1,,,"Best Sound, Best Tune"\nUrn,Holds,https://p.example/2,,,\n'
JURY_PROJECTS = """\
Name,Table,Description,URL,TryLink,VideoLink,ChallengeList,Seen,Active,LastActivity
Reed Pipe,Table 1,Plays,https://p.example/1,,,"Best Sound,Best Tune",2,true,0
Urn,Table 2,Holds,https://p.example/2,,,,2,true,0
Tar Pot,Table 3,Seals,https://p.example/3,,,,2,true,0
Salt Lamp,Table 4,Glows,https://p.example/4,,,,2,true,0
Wick,Table 5,Burns,https://p.example/5,,,,0,false,0
"""
JURY_JUDGES = """\
Name,Email,Notes,Code,Active,ReadWelcome,Seen,LastActivity
Sam Lee,sam1@example.org,,04417301,true,true,4,0
Sam Lee,sam2@example.org,,90265518,true,true,2,0
"""
JURY_RANKINGS = (
    'Name,Code,Ranked,Unranked\nSam Lee,90265518,"2,1","5"\nSam Lee,04417301,"3,1,4,2",\n'
)


def encoded(content):
    return content.encode() if isinstance(content, str) else content


def load(content, *options, event="reed", **lists):
    """The command's JSON. `lists` are the contents of --project-list and --judge-list."""
    out = StringIO()
    with NamedTemporaryFile() as a, NamedTemporaryFile() as b, NamedTemporaryFile() as c:
        for file, data in zip([a, b, c], [content, *lists.values()], strict=False):
            file.write(encoded(data))
            file.flush()
        paths = dict(zip(lists, [b.name, c.name], strict=False))
        arguments = [f"--{name.replace('_', '-')}={path}" for name, path in paths.items()]
        arguments += ["--format=json", *([f"--event={event}"] if event else [])]
        call_command("import_event", a.name, *arguments, *options, stdout=out)
    return json.loads(out.getvalue())


def upload(who, content, **fields):
    file = SimpleUploadedFile("file.csv", encoded(content))
    return Api(who).upload("POST", f"{API}/imports", file=file, **fields)


def tally(report, thing):
    found = next(row for row in report["tallies"] if row["thing"] == thing)
    return {outcome: count for outcome, count in found.items() if count and outcome != "thing"}


def said(report, *words):
    """Whether one warning or question has all of these."""
    messages = report["warnings"] + report["questions"]
    return any(all(word in message for word in words) for message in messages)


def projects(slug="reed"):
    return list(Event.objects.get(slug=slug).projects.order_by("pk"))


def outline(slug="reed"):
    """All that an import put into an event, without its random ids."""
    event = Event.objects.get(slug=slug)
    return {
        "projects": [
            (
                {
                    **p.latest.content,
                    "track": p.track.name,
                    "prizes": sorted(map(str, p.prizes.all())),
                },
                p.status,
                p.table.label if hasattr(p, "table") else None,
                [(m.person.name, m.person.email) for m in p.team.memberships.all()],
            )
            for p in projects(slug)
        ],
        "judges": [
            (judge.name, judge.email, sorted(map(str, judge.tracks.all())), judge.capacity)
            for judge in event.people.filter(role="judge").order_by("pk")
        ],
        "reviews": [
            [(str(r), r.marks) for r in round.reviews.order_by("pk")]
            + [(str(c), c.weight) for c in round.comparisons.order_by("pk")]
            for round in event.rounds.all()
        ],
    }
