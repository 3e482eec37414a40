"""The evidence for an auditor: a ranking's standings and inputs, with judges under pseudonyms.

Signed results hold its hash, so what `evidence_of` gives for a stored run must never change.
"""

import json
from typing import Any

from evenhand.core.caches import memoize
from evenhand.core.hashing import canonical_json, sha256
from judging.models import RankingRun

Evidence = dict[str, Any]

# The lists in a run's inputs whose rows begin with a judge's id.
BY_JUDGE = ("reviews", "comparisons")
COLUMNS = ("id", "rank", "reviews", "score", "p_top")


def evidence_of(run: RankingRun) -> Evidence:
    inputs, rows = json.loads(run.inputs), json.loads(run.result)["projects"]
    lists = [name for name in BY_JUDGE if name in inputs]
    # Ids from a file may be names, so even their order has to go. The salt is never published.
    salt = sha256(f"pseudonyms:{run.inputs}")
    judges = {row[0] for name in lists for row in inputs[name]}
    shuffled = sorted(judges, key=lambda judge: sha256(salt + judge))
    pseudonym = {judge: f"judge-{number}" for number, judge in enumerate(shuffled, start=1)}
    for name in lists:
        renamed = ([pseudonym[judge], *rest] for judge, *rest in inputs[name])
        inputs[name] = sorted(renamed, key=lambda row: row[0])
    return {"inputs": inputs, "standings": [{key: row[key] for key in COLUMNS} for row in rows]}


def evidence_hash(evidence: Evidence) -> str:
    return sha256(canonical_json(evidence))


@memoize(megabytes=1, key=lambda run: (run.inputs_hash, run.result_hash))
def hash_of_run(run: RankingRun) -> str:
    """Return the hash of a run's evidence. The caller has checked that the run is unaltered."""
    return evidence_hash(evidence_of(run))
