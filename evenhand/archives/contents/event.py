from collections.abc import Iterator

from django.utils.translation import gettext as _

from evenhand.archives.table import ArchiveTable, Rows, has_role
from events.models import Consent, Event, Person, Prize, Role, Sponsor, Track
from judging.models import Round
from judging.models.rounds import FIRST_ROUND
from voting.models import Poll

IN_STORAGE = "A name in this installation's storage. The picture itself is archived."


def check_event(event: Event, rows: Rows) -> Iterator[str]:
    if not rows[Track] or FIRST_ROUND not in rows[Round]:
        yield _("An event has at least one track, and a round with the id %s.") % FIRST_ROUND
    if event.has_vote != bool(rows[Poll]):
        yield _("Its has_vote does not agree with the table poll.")


def check_person(person: Person, rows: Rows) -> Iterator[str]:
    if person.email != person.email.lower():
        yield _("Addresses are stored in lower case.")


TABLES = [
    ArchiveTable(
        "event",
        Event,
        """uid slug name description rules accent visibility time_zone submissions_open
        submissions_close max_team_size early_gallery blind_judging allow_comments
        max_prizes_per_team concluded_at archived_at has_vote created_at entries_visibility
        results_detail teams_see_rank ask_summary ask_description ask_repo_url ask_live_url
        ask_video_url ask_tags ask_pictures required_consents optional_consents
        tagline place schedule language""",
        if_missing={"results_detail": lambda line: Event.ResultsDetail.ALL},
        left_out={
            "logo": IN_STORAGE,
            "cover": IN_STORAGE,
            "is_demo": "It would open the event to another installation's demo accounts.",
            "source_hash": "It recognises the file that was imported here.",
        },
        check=check_event,
    ),
    ArchiveTable("tracks", Track, "name"),
    ArchiveTable("sponsors", Sponsor, "name website", left_out={"logo": IN_STORAGE}),
    ArchiveTable(
        "prizes",
        Prize,
        "name description kind track places decided_by is_place position sponsor min_score value",
        if_missing={"is_place": lambda line: line.get("kind") != Prize.Kind.TRACK},
    ),
    ArchiveTable(
        "people",
        Person,
        "role name email capacity is_guest invitation_number",
        left_out={"user": "Accounts stay behind. People claim their places again."},
        check=check_person,
    ),
    ArchiveTable("consents", Consent, "person wording given answered_at"),
    ArchiveTable(
        "judge_tracks", Person.tracks.through, "person track", check=has_role("person", Role.JUDGE)
    ),
]
