from datetime import timedelta

import factory
from django.utils import timezone

from events.grants import sync_grants
from events.models import Event, Person, Track, User
from judging.models import Review
from submissions.models import Membership, Project, ProjectVersion, Status, Team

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


def make_project(track, external_id, *, members=(), title=None, **fields):
    team = Team.objects.create(event=track.event, name=f"Team {external_id}")
    Membership.objects.bulk_create(Membership(team=team, person=person) for person in members)
    project = Project.objects.create(
        event=track.event, external_id=external_id, team=team, track=track, **fields
    )
    project.version = ProjectVersion.objects.create(
        project=project, number=1, title=title or external_id.title(), summary="Does a thing."
    )
    project.status, project.submitted_at = Status.SUBMITTED, timezone.now()
    project.save()
    return project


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
