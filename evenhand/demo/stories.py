import random
from collections.abc import Mapping, Sequence


def write_up(
    opening: str, story: Mapping[str, Sequence[str]], *stack: str, title: str, team: str
) -> str:
    """Return an entry's description: its own opening, and a stock passage under each heading."""
    rng = random.Random(title)
    sections = (f"## {heading}\n\n{rng.choice(passages)}" for heading, passages in story.items())
    return "\n\n".join([opening, *(s.format(*stack, title=title, team=team) for s in sections)])
