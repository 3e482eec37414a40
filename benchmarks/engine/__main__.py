"""Measure the engine and rewrite the tables in docs/judging.md."""

import argparse
from pathlib import Path

from .figures import TABLES, Table

PAGE = Path(__file__).resolve().parents[2] / "docs" / "judging.md"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.engine", description=__doc__)
    parser.add_argument("data", type=Path, help="the directory of data sets listed on that page")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    options = parser.parse_args()
    for name in options.only:
        table = markdown(TABLES[name](options.data))
        print(f"{name}\n{table}", flush=True)
        start, end = f"<!-- table: {name} -->", "<!-- end -->"
        before, rest = PAGE.read_text("utf-8").split(start)
        _, after = rest.split(end, maxsplit=1)
        PAGE.write_text(f"{before}{start}\n\n{table}\n{end}{after}", "utf-8")


def markdown(table: Table) -> str:
    header, *rows = table
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


if __name__ == "__main__":
    main()
