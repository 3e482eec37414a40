"""The real settings, in a throwaway data directory, with cheap password hashing."""

import atexit
import gc
import os
import shutil
import sys
import tempfile

# Without bytecode, every run and every server that a test starts compiles the whole source again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(50_000)

os.environ["EVENHAND_DATA_DIR"] = tempfile.mkdtemp(prefix="evenhand-test-")
os.environ.pop("EVENHAND_URL", None)
atexit.register(shutil.rmtree, os.environ["EVENHAND_DATA_DIR"], ignore_errors=True)

from evenhand.settings import *  # noqa: E402, F403
from evenhand.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise every test client scans all static files.

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On disk, so that threads lock each other as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
