import io
from datetime import timedelta

import factory
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from events.grants import sync_grants
from events.models import Event, Person, Track, User
from judging.models import Review
from submissions.models import Membership, ProjectVersion, Team
from submissions.models.projects import search_text

PASSWORD = "correct horse battery"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    email = factory.Sequence("account{}@example.org".format)
    password = factory.django.Password(PASSWORD)


class EventFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Event

    slug = factory.Sequence("event-{}".format)
    name = factory.LazyAttribute(lambda event: event.slug.title())
    visibility = Event.Visibility.PUBLIC
    results_detail = Event.ResultsDetail.ALL
    submissions_close = factory.LazyFunction(lambda: timezone.now() - timedelta(days=1))


class TrackFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Track

    name = factory.LazyAttribute(lambda track: track.external_id.title())


class PersonFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Person
        skip_postgeneration_save = True

    user = factory.SubFactory(UserFactory)
    external_id = factory.Sequence("person-{}".format)
    name = factory.LazyAttribute(lambda person: person.external_id.title())
    email = factory.LazyAttribute(lambda person: f"{person.external_id}@people.example")

    @factory.post_generation
    def tracks(self, create, tracks):
        self.tracks.set(tracks or [])
        sync_grants(self.event, [self.user_id])


def make_project(track, external_id, *, members=(), content=None, **fields):
    event, now = track.event, timezone.now()
    team = Team.objects.create(event=event, external_id=external_id, name=f"Team {external_id}")
    for number, person in enumerate(members):
        Membership.objects.create(team=team, person=person, is_captain=number == 0)
    content = {
        "title": external_id.title(),
        "summary": "Does a thing.",
        "track": track.external_id,
        "repo_url": f"https://example.org/{external_id}",
        **(content or {}),
    }
    version = ProjectVersion.of(content, event=event, number=1, at=now)
    version.project = project = event.projects.create(
        external_id=external_id,
        team=team,
        track=track,
        submitted_at=now,
        search_text=search_text(version),
        search_team=team.name.lower(),
        **fields,
    )
    version.save()
    project.version = version
    project.save()
    return project


def make_picture(name="photo.png", size=(40, 30), colour="teal", **options):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, Image.registered_extensions()[name[-4:]], **options)
    return SimpleUploadedFile(name, buffer.getvalue())


def make_review(round, judge, project, marks=None, **fields):
    """An assignment or, given marks in the rubric's order, a submitted review."""
    if marks is not None:
        fields = {
            "state": Review.State.SUBMITTED,
            "marks": {c.key: mark for c, mark in zip(round.rubric.criteria, marks, strict=False)},
            "project_version": project.version,
            "rubric": round.rubric,
            "submitted_at": timezone.now(),
            **fields,
        }
    return Review.objects.create(round=round, judge=judge, project=project, **fields)


def make_document(name="plan.pdf", text="Our plan"):
    start = b"%PDF-1.4\n" if name.lower().endswith(".pdf") else b"PK\x03\x04"
    return SimpleUploadedFile(name, start + text.encode())
