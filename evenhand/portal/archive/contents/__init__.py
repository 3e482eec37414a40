"""What an archive holds, in the order in which it is restored, and what it leaves behind."""

from evenhand.portal.archive.contents import audit, entries, event, floor, judging, results, votes

TABLES = [
    *event.TABLES,
    *entries.TABLES,
    *judging.TABLES,
    *floor.TABLES,
    *results.TABLES,
    *votes.TABLES,
    *audit.TABLES,
]
TABLE_OF = {table.model: table for table in TABLES}
