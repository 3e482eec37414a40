import json
import socket
from contextlib import ExitStack
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.shared import shared_file


def fetch(url, header=None, data=None):
    """As the DOGFOOD checker does: one header, no CSRF token, no Accept, following redirects."""
    headers = dict([header.split(": ", 1)]) if header else {}
    if data is not None:
        headers["Content-Type"] = "application/json"
    try:
        response = build_opener(ProxyHandler({})).open(Request(url, data, headers), timeout=30)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def test_the_seven_dogfood_checks_pass_against_gunicorn(serve):
    path = shared_file("data/dogfood-fixtures.json")
    file = json.loads(path.read_bytes())
    server = serve("--demo", str(path))
    config = server.checker
    written = (server.data_dir / "dogfood.toml").read_text()
    assert written in server.greeting
    assert "#" not in written
    auth = config["auth"]
    url = {name: config["portal"]["base_url"] + route for name, route in config["routes"].items()}

    status, gallery = fetch(url["gallery"])
    assert status == 200
    assert any(project["title"] in gallery for project in file["projects"][:3])

    for entry in [b'{"title": "x", "summary": "y"}', b'{"title": ']:
        status, text = fetch(url["submit"], auth["participant"], entry)
        assert (status, json.loads(text)["code"]) == (403, "submissions_closed")

    judge = url["peer_scores"].split("/")[-2]
    status, text = fetch(url["judge_scores"], auth["judge_a"])
    assert status == 200
    assert {score["project"]: score["marks"] for score in json.loads(text)["results"]} == {
        score["project"]: score["criteria"] for score in file["scores"] if score["judge"] == judge
    }

    peeking = fetch(url["peer_scores"], auth["judge_b"])
    assert peeking[0] == 403
    assert peeking == fetch(url["peer_scores"].replace(judge, "jdg_99"), auth["judge_b"])

    assert fetch(url["judge_scores"], auth["participant"])[0] == 403

    status, text = fetch(url["csv_export"], auth["organizer"])
    assert (status, text.startswith("\ufeffround,judge,")) == (200, True)

    # The import, the organizer's new place, four claimed places and five refusals.
    assert "event evt_01: 11 rows intact" in server.manage("verify_audit")


@pytest.mark.slow
def test_without_demo_the_operator_is_told_how_to_begin_and_stopping_leaves_nothing(serve):
    server = serve(migrated=False)
    assert "createsuperuser" in server.greeting
    assert fetch(f"{server.url}/healthz") == (200, "ok\n")
    assert "No events yet" in fetch(server.url)[1]
    assert not (server.data_dir / "dogfood.toml").exists()

    # Phones whose uploads have stalled, far more of them than there are threads for Django.
    with ExitStack() as phones:
        for _ in range(40):
            phone = socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
            phones.enter_context(phone).sendall(
                b"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
                b"Content-Type: application/x-www-form-urlencoded\r\n"
                b"Cookie: csrftoken=" + b"x" * 32 + b"\r\n\r\nlogin="
            )
        assert fetch(f"{server.url}/api/v1/events", data=b"{}")[0] == 401

    pid = server.process.pid
    listing = Path(f"/proc/{pid}/task/{pid}/children")
    if not listing.exists():
        pytest.skip("needs Linux to list a process's children")
    children = listing.read_text().split()
    server.process.terminate()
    assert server.process.wait(30) == 0
    assert children
    assert [child for child in children if Path(f"/proc/{child}").exists()] == []
