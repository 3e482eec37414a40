import os
import subprocess
import sys
from pathlib import Path

from events.accounts.services import issue_token
from tests.factories import UserFactory

SCRIPT = Path(__file__).parents[2] / "docs" / "examples" / "whole_event.py"


def test_the_documented_script_runs_an_event_to_its_certificates(committed, live_server):
    _token, secret = issue_token(UserFactory(is_superuser=True), name="x", scope="write", days=1)
    # Isolated, and without site-packages: it can reach the portal only over HTTP.
    command = [sys.executable, "-I", "-S", SCRIPT, live_server.url]
    environment = os.environ | {"EVENHAND_TOKEN": secret, "no_proxy": "*"}
    lines = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert [line.split()[1] for line in lines[1:5]] == ["Kite", "Buoy", "Loaf", "Mend"]
    assert sorted(line.rpartition(", ")[0] for line in lines[5:]) == [
        *(f"judge: {name}, valid" for name in ["Ada", "Bo", "Chidi"]),
        *(f"participant: {name}-maker, valid" for name in ["Buoy", "Kite", "Loaf", "Mend"]),
        "winner: Kite-maker, valid",
    ]
