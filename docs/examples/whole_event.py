"""Runs a small hackathon from its creation to its certificates, through the API alone.

    EVENHAND_TOKEN=evh_... python whole_event.py http://127.0.0.1:8080

The token is a site admin's, with write access. The script needs nothing but Python. It makes real
accounts, so point it at a portal that you are only trying out.
"""

import json
import os
import secrets
import sys
import time
import uuid
from datetime import UTC, datetime, timedelta
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

API = f"{sys.argv[1].rstrip('/')}/api/v1"
SLUG = f"example-{secrets.token_hex(3)}"
EVENT = f"/events/{SLUG}"
ROUND = f"{EVENT}/rounds/main"
# Each team's entry, and the mark that a middling judge would give it.
ENTRIES = {"Kite": 5, "Buoy": 4, "Loaf": 3, "Mend": 2}
JUDGES = {"Ada": 0, "Bo": -1, "Chidi": 0}  # How generous each one is.


def call(token, method, path, body=None):
    """With one Idempotency-Key for all its tries, a write happens once however often it is sent."""
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    data = None if body is None else json.dumps(body).encode()
    for pause in (1, 2, 4, 8):
        try:
            with urlopen(Request(API + path, data, headers, method=method), timeout=60) as answer:
                return json.loads(answer.read() or "null")
        except HTTPError as refusal:
            if refusal.status < 500:
                problem = json.load(refusal)
                sys.exit(f"{method} {path}: {problem['code']}: {problem['detail']}")
        except (OSError, HTTPException):
            pass
        time.sleep(pause)
    sys.exit(f"{method} {path}: the portal does not answer.")


def every(token, path):
    """All the rows of a paged list."""
    while path:
        page = call(token, "GET", path)
        yield from page["results"]
        path = page["next"] and page["next"].partition("/api/v1")[2]


def address(name):
    return f"{name.lower()}@{SLUG}.example.org"


def sign_up(name):
    account = {"name": name, "email": address(name), "password": secrets.token_urlsafe()}
    return call(None, "POST", "/sign-up", account)["secret"]


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat()


# 1. The organizer sets the event up.
organizer = os.environ["EVENHAND_TOKEN"]
event = {"slug": SLUG, "name": "Example Hack", "submissions_close": in_hours(1)}
call(organizer, "POST", "/events", event)
call(organizer, "POST", f"{EVENT}/prizes", {"name": "Best in show"})
criteria = [{"label": "Impact", "weight": 2}, {"label": "Craft"}]
rubric = call(organizer, "PUT", f"{ROUND}/rubric", {"criteria": criteria})
call(organizer, "PATCH", EVENT, {"visibility": "unlisted"})
tracks = [track["id"] for track in every(organizer, f"{EVENT}/tracks")]

# 2. Judges are invited, and each accepts with the last part of their link.
judges = {}
for name in JUDGES:
    place = {"role": "judge", "name": name, "email": address(name), "tracks": tracks}
    link = call(organizer, "POST", f"{EVENT}/people", place)["invitation_url"]
    judges[name] = sign_up(name)
    call(judges[name], "POST", f"/invitations/{link.split('/')[-2]}")

# 3. Teams register and submit.
for title in ENTRIES:
    maker = sign_up(f"{title}-maker")
    call(maker, "POST", f"{EVENT}/registration")
    call(maker, "POST", f"{EVENT}/my/team", {"name": f"Team {title}"})
    call(maker, "POST", f"{EVENT}/projects", {"title": title, "summary": f"All about {title}"})

# 4. Submissions close, and the judges work through their queues.
call(organizer, "PATCH", EVENT, {"submissions_close": in_hours(-0.1)})
call(organizer, "POST", f"{ROUND}/assignments")
for name, judge in judges.items():
    for review in every(judge, f"{EVENT}/my/queue"):
        mark = ENTRIES[review["title"]] + JUDGES[name]
        marks = {criterion["key"]: mark for criterion in rubric["criteria"]}
        call(judge, "PUT", f"{ROUND}/reviews/{review['project']}", {"marks": marks})

# 5. Rank, let the order of the scores settle any close call, and publish every rank.
run = f"{ROUND}/runs/{call(organizer, 'POST', f'{ROUND}/runs')['number']}"
while call(organizer, "GET", run)["state"] == "pending":
    time.sleep(1)
call(organizer, "POST", f"{EVENT}/outcome/close-calls")
call(organizer, "PATCH", EVENT, {"results_detail": "all"})
call(organizer, "POST", f"{EVENT}/publish")
results = call(None, "GET", f"{EVENT}/results")
print(results["headline"])
for row in results["results"]:
    print(f"{row['rank']}. {row['title']} (could be {row['rank_low']} to {row['rank_high']})")

# 6. Issue the certificates. Anybody can check one by its code.
issuance = call(organizer, "PUT", f"{EVENT}/certificates/issuance", {"send_mail": False})
while not issuance["finished_at"]:
    time.sleep(1)
    issuance = call(organizer, "GET", f"{EVENT}/certificates/issuance")
for certificate in every(organizer, f"{EVENT}/certificates"):
    status = call(None, "GET", f"/certificates/{certificate['code']}")["status"]
    print(f"{certificate['kind']}: {certificate['name']}, {status}, {certificate['url']}")
