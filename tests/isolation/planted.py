"""An entry that won nothing, planted in the isolation tests' event, and a search for it."""

import html
import re
from collections import defaultdict

from django.core import mail
from django.utils import timezone

from evenhand.certificates.issuing import issue_certificates
from evenhand.results.services.publishing import publish_vote
from events.models import Role
from events.services.events import update_event
from events.webhooks.dispatcher import queue_deliveries
from events.webhooks.models import Delivery
from judging.inputs import fit_and_analyse
from submissions.services.attachments import attach_file
from submissions.services.drafts import SeenState, save_draft
from submissions.services.images import add_image
from submissions.services.projects import submit_draft
from tests.factories import make_document, make_picture, make_project, make_review
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.isolation.test_matrix import Visit, clients
from tests.voting.polling import stuff
from voting.services.comments import add_comment
from voting.services.polls import set_up_poll

ID, RANK = "quokka", 86421
# Its id, title, team, tagline, tag, repository and comment all hold this word.
ENTRY = re.compile(ID, re.IGNORECASE)
# The entry's judge is `judge`, and `sea_judge` has another track. `participant` wins.
AUDIENCES = {"visitor", "stranger", "participant", "owner", "judge", "sea_judge"}
LEFT_OUT = ("admin:", "api:schema")
OTHER_QUERIES = {
    "gallery": ["?q=quok", "?tag=rare", "?track=land", "?prize=land"],
    "ballot": ["?q=quok"],
    "results": ["?track=land", "?track=sea", "?round=main&version=1", "?page=2"],
    "widget": ["?track=land", "?show=results", "?show=results&track=land"],
    "api:projects": ["?q=quok", "?track=land"],
    "api:results": ["?track=land", "?track=sea"],
}
# To be listed in one of these is to be ranked, with or without a number.
RANKINGS = re.compile("results|tally|awards")
LINK = re.compile(r'(?:href|src)="(/(?:api/v1/)?(?:events|certificates)/[^"#]*)')


def with_marked_rank(inputs):
    """The engine's report, with a rank for the entry that nothing else can be mistaken for."""
    fitted, report = fit_and_analyse(inputs)
    for rows in [report["projects"], *report["tracks"].values()]:
        for row in rows:
            if row["id"] == ID:
                row.update(rank=RANK, rank_low=RANK, rank_high=RANK)
    return fitted, report


class Planted:
    def __init__(self, world):
        self.world = world
        world.owner = world.person("owner", Role.PARTICIPANT)
        words = {"summary": "All about quokkas.", "tags": ["rare", "quokkas"]}
        entry = make_project(world.land, ID, members=[world.owner], content=words)
        make_review(world.round, world.judge, entry, [1, 1, 1])
        for seat in range(4):
            judge = world.person(f"judge-{seat}", Role.JUDGE, tracks=[world.land, world.sea])
            for project, mark in [(world.kite, 5), (world.loaf, 3), (world.buoy, 3), (entry, 1)]:
                make_review(world.round, judge, project, [mark] * 3)
        world.event.prizes.create(name="First")
        world.event.prizes.create(name="Best on land", kind="track", track=world.land)
        self.targets = Targets(world)

        owner = world.access(world.owner)
        save_draft(owner, values={"description": "Quokkas at length."}, seen=SeenState())
        self.picture = add_image(owner, upload=make_picture(colour="red")).content["images"][0]
        slides = world.event.questions.create(name="Slides", kind="file", public=True)
        upload = make_document("quokkas.pdf", "A quokka on each slide.")
        draft = attach_file(owner, question_id=slides.external_id, upload=upload)
        submit_draft(owner)
        comment = add_comment(owner, project_id=ID, text="Ask us about quokkas.")
        stuff(world, 30, choices={"kite": 1})
        stuff(world, 1, choices={ID: 1})
        world.event.certificates.all().update(ending="replaced", ended_at=timezone.now())
        issue_certificates(self.organizer, send_mail=True)
        self.targets.arguments |= {
            "project_id": ID,
            "image_id": self.picture,
            "sha256": draft.content[slides.key],
            "comment_id": comment.external_id,
        }
        code = world.owner.certificates.get(ending="").code
        for route in ["certificate", "api:certificate", "api:certificate_record"]:
            self.targets.overrides[route] = {"token": code}
        self.clients = {role: clients(world, role) for role in AUDIENCES}

    @property
    def organizer(self):
        return self.world.access(self.world.organizer)

    def choose(self, **settings):
        update_event(self.organizer, changes=settings)

    def publish_the_vote(self):
        set_up_poll(self.organizer, changes={"closes_at": timezone.now()})
        publish_vote(self.organizer)

    def visit(self, role, path, method="GET"):
        client = self.clients[role]("api:" if path.startswith("/api/") else "")
        return Visit(client, method, path)

    def paths(self, only):
        """Every route outside the admin, which the matrix keeps to organizers whatever is set."""
        for route, parameters in all_routes().items():
            if allowed(route, "GET") and re.search(only, route) and not route.startswith(LEFT_OUT):
                path = self.targets.path(route, parameters)
                yield from ((route, path + query) for query in ["", *OTHER_QUERIES.get(route, [])])

    def search(self, role, only=""):
        """Return the routes that give the role the "entry", its "rank", or a "dead link"."""
        found, links, seen = defaultdict(set), {}, {}
        for route, path in self.paths(only):
            seen[path] = visit = self.visit(role, path)
            # A refused page may repeat its own address, as the place to return to.
            text = visit.text.replace(path, "") if visit.denied else visit.text
            is_picture = route == "image" and not visit.denied
            if ENTRY.search(text) or self.picture in text or is_picture:
                found["entry"].add(route)
            if re.search(rf"\b{RANK}\b", text) or (RANKINGS.search(path) and ENTRY.search(text)):
                found["rank"].add(route)
            links |= dict.fromkeys(map(html.unescape, LINK.findall(text)), route)
        for link, route in links.items():
            if (seen.get(link) or self.visit(role, link)).status >= 400:
                found["dead link"].add(f"{route}: {link}")
        return found

    def mail_to_others(self):
        others = (each for each in mail.outbox if each.to != [self.world.owner.email])
        return [f"{each.subject} {each.body}" for each in others]

    def webhook_messages(self):
        """All that a receiver would have got, had it listened from the start."""
        self.world.event.webhooks.update(cursor=0)
        queue_deliveries()
        return [delivery.body for delivery in Delivery.objects.all()]
