from datetime import timedelta

from django.utils import timezone

from tests.isolation.roles import ACCOUNTS, EVERYONE, ORGANIZERS
from voting.models import Ballot, Comment, CommentReport
from voting.services.comments import add_comment, moderate_comment, report_comment
from voting.services.polls import set_up_poll
from voting.services.verdicts import record_verdict
from voting.voters import anonymous_voter

CODE = "ONLYFORORGAN"
HIDDEN_COMMENT = "A comment that the organizers have hidden."
REPORT = "A report that only the organizers read."
VOID_REASON = "Why some ballots were voided."
# The vote is open to accounts, and `rival` wrote the comment.
ROUTES = {
    "ballot": {"GET": EVERYONE, "POST": ACCOUNTS},
    "vote_results": {"GET": EVERYONE},
    "vote_admission": {"GET POST": EVERYONE},
    "ballot_link": {"GET POST": EVERYONE},
    "ballot_leave": {"GET POST": EVERYONE},
    "comments": {"GET": EVERYONE, "POST": ACCOUNTS},
    "comment": {"GET POST": {"rival"}},
    "comment_report": {"GET POST": ACCOUNTS},
    "api:vote": {"GET": EVERYONE, "PUT PATCH DELETE": ORGANIZERS},
    "api:vote_close": {"POST": ORGANIZERS},
    "api:vote_publish": {"POST": ORGANIZERS},
    "api:ballot_passes": {"POST": EVERYONE},
    "api:vote_codes": {"GET POST": ORGANIZERS},
    "api:vote_batch": {"GET DELETE": ORGANIZERS},
    "api:vote_review": {"GET": ORGANIZERS},
    "api:verdicts": {"GET POST": ORGANIZERS},
    "api:verdict": {"DELETE": ORGANIZERS},
    "api:ballot": {"GET PUT PATCH": ACCOUNTS},
    "api:ballot_projects": {"GET": ACCOUNTS},
    "api:tally": {"GET": ORGANIZERS},
    "api:tally_csv": {"GET": ORGANIZERS},
    "api:ballots_csv": {"GET": ORGANIZERS},
    "api:comments": {"GET": EVERYONE, "POST": ACCOUNTS},
    "api:comment": {"PUT DELETE": {"rival"}},
    "api:comment_report": {"POST": ACCOUNTS},
    "api:all_comments": {"GET": ORGANIZERS},
    "api:comments_csv": {"GET": ORGANIZERS},
    "api:moderation": {"PUT": ORGANIZERS},
    "admin:vote": {"GET POST": ORGANIZERS},
    "admin:vote_settings": {"GET POST": ORGANIZERS},
    "admin:vote_review": {"GET POST": ORGANIZERS},
    "admin:vote_codes": {"GET POST": ORGANIZERS},
    "admin:vote_slips": {"GET": ORGANIZERS},
    "admin:vote_cancel_codes": {"POST": ORGANIZERS},
    "admin:vote_comments": {"GET POST": ORGANIZERS},
}
SECRETS = {
    "ONLY-FORO-RGAN": ORGANIZERS,
    HIDDEN_COMMENT: ORGANIZERS | {"rival"},
    REPORT: ORGANIZERS | {"judge"},  # Who wrote it, and gets it in their account's export.
    VOID_REASON: ORGANIZERS,
}


def prepare(world, targets):
    organizer, rival = world.access(world.organizer), world.access(world.rival)
    close = timezone.now() + timedelta(days=2)
    poll = set_up_poll(organizer, changes={"mode": "account", "closes_at": close})
    world.event.codes.create(batch=1, text=CODE)
    stuffed, _honest = (world.event.ballots.create(choices={"kite": 1}) for _ in range(2))
    verdict = record_verdict(
        organizer, kind="void", ballots=[stuffed.external_id], reason=VOID_REASON
    )
    hidden = add_comment(rival, project_id="kite", text=HIDDEN_COMMENT)
    moderate_comment(organizer, comment_id=hidden.external_id, hidden=True)
    comment_id = add_comment(rival, project_id="kite", text="It flies.").external_id
    reader = world.access(world.judge)
    report_comment(reader, project_id="kite", comment_id=comment_id, reason=REPORT)
    targets.arguments |= {"batch": 1, "verdict_id": verdict.external_id, "comment_id": comment_id}
    targets.overrides["ballot_link"] = {"token": anonymous_voter(poll).ballot_pass}


def grow(world, judge, project):
    event = world.event
    Ballot.objects.create(event=event, choices={project.external_id: 1})
    comment = Comment.objects.create(event=event, project=world.kite, author=judge.user, text="Hi")
    CommentReport.objects.create(comment=comment, reporter=judge.user, quoted="Hi")
    event.verdicts.create(kind="keep", reason="Fine")
    event.codes.create(batch=judge.pk, text=f"CODE{judge.pk}")
