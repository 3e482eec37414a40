import hashlib
import json


def canonical_json(value: object) -> str:
    """One spelling per value, so that equal values hash alike on any machine and database."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
