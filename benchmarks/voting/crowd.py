"""Invented voters: an honest crowd at one venue, and several styles of stuffing."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

PROJECTS = 60
HOURS = 3
VENUE = "93.184.216.34"
HONEST = "Honest"
SYLLABLES = "ka mi lo ra ne ti su va do be ja ri mo la fe zu an el or is".split()  # noqa: SIM905
PROVIDERS = {"gmail.com": 50, "outlook.com": 15, "icloud.com": 10, "uni.example": 15, "firm": 10}


@dataclass(frozen=True)
class Attempt:
    style: str
    minute: float
    address: str
    network: str
    browser: str
    new_account: bool
    votes: dict[str, int]


class Crowd:
    """`budget` and `quadratic` are the vote's rules."""

    def __init__(
        self, seed: int, *, budget: int = 3, quadratic: bool = False, demo_boost: int = 4
    ) -> None:
        self.chance, self.budget, self.quadratic = random.Random(seed), budget, quadratic
        self.projects = [f"p{number}" for number in range(PROJECTS)]
        self.appeal = [self.chance.lognormvariate(0, 0.9) for _ in self.projects]
        # For five minutes after its demo on stage, a project has so many times its usual appeal.
        self.demo_boost = demo_boost
        self.demos = {self.chance.randrange(PROJECTS): 15 + 12 * n for n in range(10)}
        self.addresses: set[str] = set()

    def honest(self, count: int) -> list[Attempt]:
        """An eighth are teams' friends, who come in groups and often vote for that team alone."""
        attempts = []
        while len(attempts) < count // 8:
            team, start = self.chance.choice(self.projects), self.minute()
            for _friend in range(self.chance.randint(3, 12)):
                friend = self.person(start + self.chance.uniform(0, 20))
                votes = self.backing(team, alone=self.chance.random() < 0.7)
                attempts.append(replace(friend, votes=votes))
        return attempts + [self.person(self.minute()) for _ in range(count - len(attempts))]

    def colleagues(self, count: int) -> list[Attempt]:
        """Honest people in one office, who all back their firm's team among their other picks."""
        team, office = self.chance.choice(self.projects), self.home()
        staff = [self.person(self.minute()) for _ in range(count)]
        return [replace(each, network=office, votes=self.backing(team)) for each in staff]

    def stuffing(self, count: int, styles: list[str]) -> list[Attempt]:
        """Each style backs another of the projects that might otherwise come 4th to 30th."""
        order = [p for _appeal, p in sorted(zip(self.appeal, self.projects, strict=True))][::-1]
        attempts = []
        for style, target in zip(styles, self.chance.sample(order[3:30], len(styles)), strict=True):
            plan = Plan(self, target)
            for number in range(count):
                # Each begins as a perfect copy of an honest voter, and the style makes it worse.
                copy = replace(self.person(self.minute()), style=style, new_account=True)
                copy = replace(copy, votes=self.backing(target), network=self.home())
                attempts.append(replace(copy, **STYLES[style](plan, number)))
        return attempts

    def person(self, minute: float) -> Attempt:
        appeal = [
            weight * (self.demo_boost if 0 <= minute - self.demos.get(number, -99) < 5 else 1)
            for number, weight in enumerate(self.appeal)
        ]
        browser = f"Browser {self.chance.choices(range(30), [1 / (n + 1) for n in range(30)])[0]}"
        votes = self.spend(Counter(), appeal)
        network = VENUE if self.chance.random() < 0.85 else self.home()  # Or on mobile data.
        new_account = self.chance.random() < 0.8
        return Attempt(HONEST, minute, self.address(), network, browser, new_account, votes)

    def minute(self) -> float:
        """Half come in the rush after the announcement."""
        if self.chance.random() < 0.5:
            return self.chance.expovariate(1 / 5)
        return self.chance.uniform(0, 60 * HOURS)

    def name(self, syllables: int = 3) -> str:
        return "".join(self.chance.choices(SYLLABLES, k=syllables))

    def address(self) -> str:
        [domain] = self.chance.choices(list(PROVIDERS), list(PROVIDERS.values()))
        name = f"{self.name(2)}.{self.name()}{self.chance.choice(['', '', '7', '1999'])}"
        if domain == "uni.example":  # Students' addresses really do look alike.
            name = f"s{self.chance.randrange(10**7):07}"
        address = f"{name}@{domain}".replace("@firm", f"@firm{self.chance.randrange(12)}.example")
        if address in self.addresses:
            return self.address()
        self.addresses.add(address)
        return address

    def home(self) -> str:
        return "81." + ".".join(str(self.chance.randrange(1, 255)) for _ in range(3))

    def backing(self, project: str, *, alone: bool = False) -> dict[str, int]:
        most = int(self.budget**0.5) if self.quadratic else 1
        if alone:
            return {project: most}
        return self.spend(Counter({project: max(1, most - 1)}), self.appeal)

    def spend(self, votes: Counter[str], appeal: list[float]) -> dict[str, int]:
        """Most use about their whole budget, and a fifth stop early."""
        tries = self.chance.randint(1, 2) if self.chance.random() < 0.2 else self.budget + 1
        for project in self.chance.choices(self.projects, appeal, k=tries):
            more = votes + Counter([project])
            allowed = self.quadratic or more[project] == 1
            if allowed and sum(n * n for n in more.values()) <= self.budget:
                votes = more
        return dict(votes)


class Plan:
    """What stays the same throughout one attack."""

    def __init__(self, crowd: Crowd, target: str) -> None:
        self.crowd, self.alone = crowd, crowd.backing(target, alone=True)
        self.name, self.home, self.start = crowd.name(4), crowd.home(), crowd.minute()
        self.slate = max((crowd.backing(target) for _ in range(5)), key=len)

    def within(self, minutes: int) -> float:
        return self.start + self.crowd.chance.uniform(0, minutes)


Style = Callable[[Plan, int], dict[str, object]]


def _one_mailbox(plan: Plan, number: int) -> dict[str, object]:
    dot = 1 + number % 7
    name = f"{plan.name[:dot]}.{plan.name[dot:].upper()}+{number}"
    return {"address": f"{name}@gmail.com", "network": plan.home, "votes": plan.alone}


def _plain_script(plan: Plan, number: int) -> dict[str, object]:
    return {
        "address": f"{plan.name}{number}@outlook.com",
        "network": plan.home,
        "browser": "python-requests",
        "minute": plan.within(2),
        "votes": plan.alone,
    }


def _with_decoys(plan: Plan, number: int) -> dict[str, object]:
    decoy = {"votes": plan.crowd.person(plan.start).votes} if number % 3 == 0 else {}
    return {"network": plan.home, **decoy}


# Made by somebody who has read how clusters are found.
EVASIVE: dict[str, Style] = {
    "Slow drip, with every third ballot a decoy": _with_decoys,
    "Mimic: nothing in common but the project": lambda plan, number: {},
}
STYLES: dict[str, Style] = {
    "One mailbox with +tags and dots, from home": _one_mailbox,
    "Plain script: numbered addresses, all at once": _plain_script,
    "Own mail domain, from a few servers": lambda plan, number: {
        "address": f"{plan.crowd.name(5)}@m{number % 9}.{plan.name}.example",
        "network": f"{plan.home.rpartition('.')[0]}.{1 + number % 4}",
    },
    "Slow drip from one address": lambda plan, number: {"network": plan.home},
    "Headless browser on the venue's wifi": lambda plan, number: {
        "network": VENUE,
        "browser": "Headless",
    },
    "The same full ballot, through proxies": lambda plan, number: {"votes": plan.slate},
    "Five-minute burst, through proxies": lambda plan, number: {"minute": plan.within(5)},
    **EVASIVE,
}
SCRIPTS = [style for style in STYLES if style not in EVASIVE]
