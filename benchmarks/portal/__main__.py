"""What pages, API calls and commands cost, as multiples of a bare Django view in the same run.

    python -m benchmarks.portal [PROJECTS ...]

It measures CPU time in one process on SQLite, in a throwaway data directory.
"""

import os
import sys
import tempfile

with tempfile.TemporaryDirectory() as data_dir:
    os.environ.pop("DATABASE_URL", None)
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "evenhand.settings",
        "EVENHAND_DATA_DIR": data_dir,
        "EVENHAND_URL": "http://testserver",
    }
    import django

    django.setup()
    from benchmarks.portal.measure import report

    report([int(size) for size in sys.argv[1:]] or [100, 1000, 5000])
