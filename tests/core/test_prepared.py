from datetime import timedelta

import pytest
from django.db.models import Count, Exists, OuterRef

from evenhand.core.prepared import prepared
from events.models import Event, Person
from judging.models import Review
from tests.concurrency import at_once


def reviews_by(judge_id, slug, *, submitted=False):
    reviews = Review.objects.filter(judge=judge_id, round__event__slug=slug).order_by("pk")
    return (reviews.submitted() if submitted else reviews).select_related("project__version")


def told(reviews):
    return [(r.pk, r.marks, r.submitted_at, r.project.version.title) for r in reviews]


def test_it_gives_what_the_queryset_gives_for_each_value_and_shape(
    world, django_assert_num_queries
):
    fast, sizes = prepared(reviews_by), []
    for judge in [world.judge, world.peer, world.organizer]:
        for slug in ["hack", "other", "' OR 1=1 --"]:
            for submitted in [False, True]:
                with django_assert_num_queries(1):
                    rows = told(fast(judge.pk, slug, submitted=submitted))
                assert rows == told(reviews_by(judge.pk, slug, submitted=submitted))
                sizes += [len(rows)] if rows else []
    assert sizes == [3, 2, 2, 2]


def test_it_builds_once_and_reads_afresh(world):
    builds = []

    @prepared
    def names(slug):
        builds.append(slug)
        return Event.objects.filter(slug=slug).values_list("name", flat=True)

    assert names("hack") == ["Harbour Hack"]
    world.change_event(name="Renamed")
    assert (names("hack"), names("other"), len(builds)) == (["Renamed"], ["Other Hack"], 1)


def test_times_and_uuids_are_spelled_as_the_database_wants(world):
    closed = prepared(lambda uid, at: Event.objects.filter(uid=uid, submissions_close__lte=at))
    close = world.event.submissions_close.astimezone(world.event.zone)
    assert closed(world.event.uid, close) == [world.event]
    assert closed(world.event.uid, close - timedelta(microseconds=1)) == []


def test_values_reach_subqueries_and_aggregates(world):
    @prepared
    def reviewers(project_id):
        reviewed = Review.objects.filter(judge=OuterRef("pk"), project=project_id)
        return Person.objects.filter(Exists(reviewed)).values("role").annotate(count=Count("pk"))

    assert reviewers(world.kite.pk) == [{"role": "judge", "count": 2}]
    assert reviewers(world.buoy.pk) == [{"role": "judge", "count": 1}]


def test_threads_never_get_each_others_rows(committed, world):
    slugs = prepared(lambda slug: Event.objects.filter(slug=slug).values_list("slug", flat=True))
    asks = [lambda slug=slug: {slugs(slug)[0] for _ in range(200)} for slug in ["hack", "other"]]
    assert at_once(*asks) == [{"hack"}, {"other"}]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda slug: Event.objects.filter(slug=slug) if slug else Event.objects.all(),
        lambda slug: Event.objects.filter(slug=slug, is_demo=slug == "demo"),
        lambda slug: Event.objects.filter(slug=slug, name=f"The {slug}"),
        lambda slug: Event.objects.filter(slug=slug, name=str(slug)),
        lambda slug: Event.objects.filter(slug=slug).prefetch_related("tracks"),
    ],
    ids=["branch", "comparison", "f-string", "str", "prefetch"],
)
def test_what_would_silently_give_wrong_rows_raises(db, misuse):
    with pytest.raises(TypeError, match="A prepared query"):
        prepared(misuse)("hack")


def test_none_is_refused_as_a_value(db):
    with pytest.raises(TypeError, match="None"):
        prepared(lambda user: Person.objects.filter(user=user))(None)
