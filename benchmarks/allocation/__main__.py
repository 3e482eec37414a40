"""Measure assignment, focus, the outlook and the planner; rewrite the tables in docs/focus.md."""

import argparse
from pathlib import Path

from benchmarks.engine.__main__ import markdown

from .figures import TABLES

PAGE = Path(__file__).resolve().parents[2] / "docs" / "focus.md"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.allocation", description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that holds skating.csv")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    options = parser.parse_args()
    for name in options.only:
        table = markdown(TABLES[name](options.data))
        print(f"{name}\n{table}", flush=True)
        start, end = f"<!-- table: {name} -->", "<!-- end -->"
        before, rest = PAGE.read_text("utf-8").split(start)
        PAGE.write_text(f"{before}{start}\n\n{table}\n{rest[rest.index(end) :]}", "utf-8")


if __name__ == "__main__":
    main()
