"""A first visit to an installed Evenhand, from a folder that holds nothing of the checkout."""

import json
import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

BIND = "127.0.0.1:8080"
PAGES = ["/", "/accounts/login/", "/events/finished/projects/", "/events/finished/results/"]


def get(path: str) -> bytes:
    with urlopen(f"http://{BIND}{path}") as response:
        return bytes(response.read())


marks = [f"J{judge},P{n},{(n + judge % 2) % 5 + 1}" for judge in range(4) for n in range(6)]
Path("scores.csv").write_text("\n".join(["Judge,Project,Score", *marks]))
ranked = subprocess.check_output(["evenhand", "rank", "scores.csv", "--format", "json"])
assert "P5" in json.dumps(json.loads(ranked))
assert b"<style" in subprocess.check_output(["evenhand", "rank", "scores.csv", "--format", "html"])

serve = ["evenhand", "serve", "--demo", "--bind", BIND]
with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
    try:
        assert server.stdout
        assert any(line.startswith("Evenhand is at") for line in server.stdout)
        html = b"".join(map(get, [*PAGES, "/api/v1/docs"])).decode()
        static = set(re.findall(r'(?:src|href)="(/static/[^"]+)"', html))
        assert static
        assert all(map(get, [*static, "/static/admin/css/base.css", "/api/v1/schema"]))
        subprocess.run(["evenhand", "backup", "backup.zip"], check=True)
    finally:
        server.terminate()
assert server.returncode == 0
print(f"The installed portal ranked a sheet, and served its pages and {len(static)} static files.")
