import hashlib
import json


def canonical_json(value: object) -> str:
    """Return JSON that is the same for equal values, so that they hash alike anywhere."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
