from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Names:
    """What to call each id. One without a name goes by its id."""

    projects: Mapping[str, str] = field(default_factory=dict)
    judges: Mapping[str, str] = field(default_factory=dict)
    tracks: Mapping[str, str] = field(default_factory=dict)
    criteria: Mapping[str, str] = field(default_factory=dict)

    def project(self, key: str | int) -> str:
        return self.projects.get(str(key)) or str(key)

    def judge(self, key: str) -> str:
        return self.judges.get(key) or key

    def track(self, key: str) -> str:
        return self.tracks.get(key) or key

    def criterion(self, key: str) -> str:
        return self.criteria.get(key) or key
