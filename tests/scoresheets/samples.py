"""Small invented files: a DOGFOOD document, a score sheet, and any rows as a workbook."""

import io
import zipfile
from xml.sax.saxutils import escape

REVIEWS = """\
Judge,Project,Craft,Idea
Ines,Buoy,5,4
Ines,Anchor,3,2
Omar,Buoy,4,4
Omar,Anchor,2,1
"""
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(merged=(), **sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value!r}</v></c>"

    def links(targets, kind):
        each = (
            f'<Relationship Id="{t}" Type="{OFFICE}/{kind}" Target="{t}.xml"/>' for t in targets
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    tabs = "".join(f'<sheet name="{name}" r:id="worksheets/{name}"/>' for name in sheets)
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": links(["xl/workbook"], "officeDocument"),
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{tabs}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links([f"worksheets/{n}" for n in sheets], "worksheet"),
    }
    for name, rows in sheets.items():
        body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        spans = "".join(f'<mergeCell ref="{span}"/>' for span in merged)
        body = f"<sheetData>{body}</sheetData><mergeCells>{spans}</mergeCells>"
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet>{body}</worksheet>"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(path), xml)
    return buffer.getvalue()


def project(key, title, team, hour):
    return {
        "id": key,
        "team": team,
        "track": "t1",
        "title": title,
        "summary": "Does a thing.",
        "repo_url": f"https://example.org/{title.lower()}",
        "submitted_at": f"2026-05-01T{hour}:00:00Z",
    }


def score(judge, entry, craft, idea):
    marks = {"craft": craft, "idea": idea}
    return {"judge": judge, "project": entry, "criteria": marks, "comment": "Neat."}


EVENT = {
    "event": {"id": "e1", "name": "Harbour Hack", "submissions_close": "2026-05-01T18:00:00Z"},
    "tracks": [{"id": "t1", "name": "Open"}],
    "judges": [
        {"id": "j1", "name": "Ines Roy", "email": "ines@example.org", "tracks": ["t1"]},
        {"id": "j2", "name": "Omar Sy", "email": "omar@example.org", "tracks": []},
    ],
    "teams": [
        {"id": "m1", "name": "Gulls", "members": ["kit@example.org"]},
        {"id": "m2", "name": "Terns", "members": []},
    ],
    "projects": [project("p1", "Buoy", "m1", 10), project("p2", "Anchor", "m2", 11)],
    "scores": [
        score("j1", "p1", 5, 4),
        score("j1", "p2", 3, 2),
        score("j2", "p1", 4, 4),
        score("j2", "p2", 2, 1),
    ],
}
