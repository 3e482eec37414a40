"""What a tap and the next tables cost, as a multiple of a bare Django write in the same run.

    [.ci/with-postgres] python -m benchmarks.floor [PROJECTS]

There are three judges for every ten projects. It needs Linux, for CPU clocks.
"""

import os
import sys
import tempfile

import django

with tempfile.TemporaryDirectory() as data_dir:
    os.environ |= {"DJANGO_SETTINGS_MODULE": "evenhand.settings", "EVENHAND_DATA_DIR": data_dir}
    django.setup()
    from benchmarks.floor.expo import time_expo

    for name, cost in time_expo(int(sys.argv[1]) if sys.argv[1:] else 1000).items():
        print(f"{cost:6.2f}  {name}")
