"""Commands as an operator runs them, each in an installation of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def manage(data_dir, *arguments, source=ROOT, status=0, **variables):
    """On SQLite, unless DATABASE_URL is among the variables."""
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "evenhand.settings",
        "EVENHAND_DATA_DIR": str(data_dir),
        "DATABASE_URL": "",
        **variables,
    }
    command = [sys.executable, "manage.py", *map(str, arguments)]
    done = subprocess.run(command, cwd=source, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr
