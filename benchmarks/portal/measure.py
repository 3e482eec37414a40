import io
from collections.abc import Callable
from functools import partial
from itertools import count, cycle
from statistics import median
from time import process_time
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.test import Client, override_settings

from benchmarks.portal import floor
from benchmarks.portal.made_up import CRITERIA, dogfood_file
from evenhand.portal.demo.setup import set_up_demo
from events.models import Event
from judging.selectors.prospects import refresh_prospects
from judging.services.focus import focus_in_background
from judging.services.runs import compute_run
from judging.sheets.dogfood import read_dogfood


def seconds(action: Callable[[], Any], *, repeat: bool = True) -> float:
    """The median of up to 25 goes, or as many as fit into a second."""
    times: list[float] = []
    while not times or (repeat and len(times) < 25 and (len(times) < 3 or sum(times) < 1)):
        start = process_time()
        response = action()
        if hasattr(response, "status_code"):
            response.getvalue()
            if response.status_code >= 400:
                raise RuntimeError(f"{response.request}: {response.status_code}")
        times.append(process_time() - start)
    return median(times)


def floor_seconds() -> float:
    with override_settings(ROOT_URLCONF=floor.__name__, MIDDLEWARE=floor.MIDDLEWARE):
        return seconds(partial(Client().get, "/"))


def measure(projects: int) -> dict[str, float]:
    slug, costs = f"size-{projects}", {}
    file = dogfood_file(slug, projects)
    costs["command: load the demo"] = seconds(lambda: set_up_demo(read_dogfood(file)), repeat=False)
    accounts, event = set_up_demo(read_dogfood(file)).accounts, Event.objects.get(slug=slug)
    visitor, judge, organizer, team = Client(), Client(), Client(), Client()
    for client, role in [(judge, "judge_a"), (organizer, "organizer"), (team, "participant")]:
        client.force_login(accounts[role].user)
    page, admin, api = f"/events/{slug}", f"/admin/event/{slug}", f"/api/v1/events/{slug}"
    project = judge.get(f"{api}/my/queue").json()["results"][0]["project"]
    review, marks, edits = f"{page}/judge/main/{project}/", cycle([1, 2]), count()

    def time_reads(reads: dict[str, tuple[Client, str]]) -> None:
        costs.update({name: seconds(partial(who.get, path)) for name, (who, path) in reads.items()})

    def time_cold(name: str, path: str) -> None:
        costs[name] = seconds(partial(organizer.get, path), repeat=False)

    def score() -> Any:
        form = {f"marks.{key}": next(marks) for key in CRITERIA}
        return judge.post(review, {"project_version": 1, **form})

    time_reads({"page: review form": (judge, review)})
    costs["page: save a review"] = seconds(score)
    event.teams.update(extended_until="2999-01-01T00:00:00Z")
    draft = {"action": "autosave", "editor": "benchmark"}
    costs["page: autosave an entry"] = seconds(
        lambda: team.post(f"{page}/entry/", {**draft, "description": f"Edit {next(edits)}"})
    )
    time_reads({"page: entry form": (team, f"{page}/entry/")})
    event.teams.update(extended_until=None)
    time_reads(
        {
            "page: event": (visitor, f"{page}/"),
            "page: gallery": (visitor, f"{page}/projects/"),
            "page: gallery search": (visitor, f"{page}/projects/?q=harbour"),
            "page: gallery search, no match": (visitor, f"{page}/projects/?q=zebra"),
            "page: project": (visitor, f"{page}/projects/p7/"),
            "page: judge's queue": (judge, f"{page}/judge/"),
            "api: projects": (visitor, f"{api}/projects"),
            "api: search": (visitor, f"{api}/projects?q=harbour"),
            "api: own scores": (judge, f"{api}/my/scores"),
            "api: all scores, a page": (organizer, f"{api}/scores"),
            "api: people": (organizer, f"{api}/people"),
            "api: scores as CSV": (organizer, f"{api}/scores.csv"),
            "api: entries as CSV": (organizer, f"{api}/entries.csv"),
            "api: registrations as CSV": (organizer, f"{api}/registrations.csv"),
            "admin: overview": (organizer, f"{admin}/"),
            "admin: eligibility": (organizer, f"{admin}/eligibility/"),
            "admin: people": (organizer, f"/admin/events/person/?event={slug}"),
            "admin: teams": (organizer, f"/admin/submissions/team/?event={slug}"),
            "admin: projects": (organizer, f"/admin/submissions/project/?event={slug}"),
            "admin: reviews": (organizer, f"/admin/judging/review/?event={slug}"),
            "admin: audit log": (organizer, f"/admin/audit/entry/?event={slug}"),
        }
    )

    def rank() -> None:
        organizer.post(f"{api}/rounds/main/runs")
        compute_run.call(event.rounds.get().runs.get().pk)

    event.rounds.update(reviews_per_project=5)
    assign = partial(organizer.post, f"{api}/rounds/main/assignments")
    time_cold("admin: preview of the assignment", f"{admin}/rounds/main/assignments/")
    costs["api: assign one more review each"] = seconds(assign, repeat=False)
    time_reads({"admin: dashboard": (organizer, f"{admin}/rounds/main/")})
    score()
    time_cold("admin: dashboard, just after a review", f"{admin}/rounds/main/")
    round_id = event.rounds.get().pk
    costs["job: the prizes' outlook"] = seconds(
        partial(refresh_prospects.call, round_id), repeat=False
    )
    event.rounds.update(focus_budget=projects)
    costs["job: a focus batch"] = seconds(partial(focus_in_background.call, round_id), repeat=False)
    if not event.rounds.filter(reviews__is_focus=True):
        raise RuntimeError("No focus review was sent.")
    costs["api and job: rank"] = seconds(rank, repeat=False)
    time_reads({"admin: ranking": (organizer, f"{admin}/rounds/main/runs/1/")})
    publish = partial(organizer.post, f"{api}/rounds/main/runs/1/publish")
    costs["api: publish"] = seconds(publish, repeat=False)
    time_reads(
        {
            "page: results": (visitor, f"{page}/results/"),
            "api: results": (visitor, f"{api}/results"),
        }
    )
    return costs


def report(sizes: list[int]) -> None:
    settings.DEMO = True
    call_command("migrate", verbosity=0, stdout=io.StringIO())
    costs = [measure(size) for size in sizes]
    unit = floor_seconds()
    print(f"One floor is {unit * 1000:.1f} ms.\n")
    print("| In floors | " + " | ".join(f"{size:,} projects" for size in sizes) + " |")
    print("|---|" + "---:|" * len(sizes))
    for name in sorted(costs[0], key=lambda name: -costs[-1][name]):
        print(f"| {name} | " + " | ".join(f"{cost[name] / unit:,.1f}" for cost in costs) + " |")
