"""Runs a page's studies, and rewrites its tables with what they measure."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"

Table = Sequence[Sequence[object]]


def rewrite(
    page: str, tables: Mapping[str, Callable[..., Table]], *, needs_data: bool = True
) -> None:
    parser = argparse.ArgumentParser(description=f"Measure and rewrite the tables in docs/{page}.")
    if needs_data:
        parser.add_argument(
            "data", type=Path, help="the directory of data sets listed in judging.md"
        )
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    options = parser.parse_args()
    for name in options.only:
        table = markdown_table(tables[name](options.data) if needs_data else tables[name]())
        print(f"{name}\n{table}", flush=True)
        start, end = f"<!-- table: {name} -->", "<!-- end -->"
        before, rest = (DOCS / page).read_text("utf-8").split(start)
        _, after = rest.split(end, maxsplit=1)
        (DOCS / page).write_text(f"{before}{start}\n\n{table}\n{end}{after}", "utf-8")


def markdown_table(table: Table) -> str:
    header, *rows = table
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
