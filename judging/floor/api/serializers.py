"""What a judge's phone sends and gets."""

from typing import Any

from rest_framework import serializers

from events.web.api.base import IdField
from judging.api.fields import AnswersField, MarksField, NumberField
from judging.floor.itinerary import State
from judging.floor.models import Tap
from judging.models import Phase
from judging.services.reviews import MAX_COMMENT

MOST_TAPS_AT_ONCE, OLDEST_TAP = 100, 366 * 86400


def named(help_text: str, *, required: bool = False) -> serializers.CharField:
    return serializers.CharField(max_length=64, required=required, help_text=help_text)


def text(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        max_length=MAX_COMMENT, allow_blank=True, required=False, help_text=help_text
    )


def number(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text=help_text
    )


class TapSerializer(serializers.Serializer[Any]):
    key = serializers.SlugField(max_length=64, help_text="Random. A repeat counts once.")
    kind = serializers.ChoiceField(Tap.Kind.choices)
    project = named("One that has been on your route.", required=True)
    age = serializers.IntegerField(
        min_value=0, max_value=OLDEST_TAP, required=False, help_text="Seconds since it was made."
    )
    marks = MarksField(required=False, help_text="For score, by criterion key.")
    answers = AnswersField(required=False)
    feedback = text("For score. The team reads it.")
    comment = text("For score. A private note.")
    rubric = number("For score: the version that you saw. By default, the latest.")
    project_version = number("For score: the version that you saw. By default, the latest.")
    previous = named("For compare: the project that you saw before this one.")
    winner = named("For compare: `project` or `previous`.")
    undoes = named("For undo: the key of your tap about this project.")


class WalkSerializer(serializers.Serializer[Any]):
    taps = serializers.ListField(
        child=TapSerializer(), max_length=MOST_TAPS_AT_ONCE, required=False
    )
    at = named("A project on your route that you have already walked to.")
    resting = serializers.BooleanField(required=False, help_text="Give up your table.")
    judge = named("Refuse unless this is who you are.")
    held = serializers.ListField(
        child=serializers.SlugField(max_length=64),
        max_length=MOST_TAPS_AT_ONCE,
        required=False,
        help_text="The keys of earlier taps for which you want a new receipt.",
    )


class StandSerializer(serializers.Serializer[Any]):
    project = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    version = serializers.IntegerField()
    team = serializers.CharField(help_text="Empty for judges under blind judging.")
    track = serializers.CharField()
    table = serializers.CharField()
    zone = serializers.CharField()


class RouteStandSerializer(StandSerializer):
    marks = MarksField(help_text="Yours so far, on stage or if a criterion was added since.")


class ReceiptSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    status = serializers.ChoiceField(Tap.Status.choices)
    problem = serializers.CharField(help_text="Why it is held or was refused.")


class PhoneCriterionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    description = serializers.CharField()
    kind = serializers.CharField(help_text="number, yes_no, choice or text.")
    weight = serializers.FloatField()
    low = NumberField()
    high = NumberField()
    step = NumberField()
    lower_is_better = serializers.BooleanField()
    hint = serializers.CharField(help_text="What can be given, in words.")
    options = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Each answer to choose from, with its label.",
    )
    for_team = serializers.BooleanField()
    meanings = serializers.DictField(child=serializers.CharField(), help_text="By mark.")


class DirectionsSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(State.choices)
    phase = serializers.ChoiceField(Phase.choices)
    pairwise = serializers.BooleanField()
    at_tables = serializers.BooleanField()
    rubric = serializers.IntegerField(help_text="The version of `criteria`.")
    criteria = PhoneCriterionSerializer(many=True)
    points = NumberField(allow_null=True, help_text="The best total, if the marks are added up.")
    route = RouteStandSerializer(
        many=True, help_text="Your table, then the next few for going offline."
    )
    lineup = RouteStandSerializer(
        many=True, help_text="On stage, the running order. Otherwise empty."
    )
    previous = StandSerializer(allow_null=True, help_text="What to compare your table with.")
    seen = serializers.IntegerField()
    has_projects = serializers.BooleanField(help_text="False if none is in your tracks and reach.")
    receipts = ReceiptSerializer(many=True)


class PhoneRoundSerializer(serializers.Serializer[Any]):
    id = IdField()
    name = serializers.CharField()
    open = serializers.BooleanField(source="is_open")


class OwnFloorSerializer(serializers.Serializer[Any]):
    event = serializers.CharField(source="event.name")
    stylesheet = serializers.CharField(source="event.accent_url", help_text="Its own colour.")
    judge = IdField("judge")
    name = serializers.CharField(source="judge")
    rounds = PhoneRoundSerializer(many=True)


class FloorEntrySerializer(serializers.Serializer[Any]):
    html = serializers.CharField(help_text="Escaped and sanitized, as on the project's page.")
