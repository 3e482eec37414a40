"""The organizers' API for suspicious ballots, decisions on them, and printed codes."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Forbidden
from events.access import Permission
from events.web.api.base import Endpoint, IdField, creates, paged
from events.web.api.permissions import allow
from voting.evidence import Sign
from voting.models import Code, Verdict
from voting.selectors import review
from voting.selectors.polls import poll_of
from voting.services.polls import MAX_BATCH, cancel_codes, issue_codes
from voting.services.verdicts import MAX_BALLOTS, record_verdict, reverse_verdict


class TallyPlaceSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    votes = serializers.IntegerField()
    rank = serializers.IntegerField()


class ClusterEvidenceSerializer(serializers.Serializer[Any]):
    sign = serializers.ChoiceField(Sign.choices)
    here = serializers.IntegerField(help_text="Ballots in the cluster of which it is true.")
    elsewhere = serializers.IntegerField(help_text="Other ballots of which it is true.")


class BurstSerializer(serializers.Serializer[Any]):
    around = serializers.DateTimeField(help_text="Its start, rounded down to ten minutes.")
    minutes = serializers.IntegerField()


class ClusterSerializer(serializers.Serializer[Any]):
    ballots = serializers.ListField(child=serializers.CharField(), help_text="Pseudonyms.")
    evidence = ClusterEvidenceSerializer(many=True)
    burst = BurstSerializer(allow_null=True)
    project = TallyPlaceSerializer()
    without = TallyPlaceSerializer(help_text="The same project, were these ballots void.")
    leaders_without = TallyPlaceSerializer(many=True)


class BallotReviewSerializer(serializers.Serializer[Any]):
    ballots = serializers.IntegerField()
    flagged = serializers.IntegerField()
    unchecked = serializers.IntegerField(help_text="Restored from an archive that kept no flags.")
    known_networks = serializers.IntegerField(help_text="Ballots whose real address is known.")
    leaders_without = TallyPlaceSerializer(many=True, help_text="Were every cluster voided.")
    clusters = ClusterSerializer(source="cases", many=True)


class BallotVerdictSerializer(serializers.ModelSerializer[Verdict]):
    id = IdField()
    ballots = serializers.ListField(
        child=serializers.CharField(), write_only=True, min_length=1, max_length=MAX_BALLOTS
    )
    size = serializers.IntegerField(read_only=True)

    class Meta:
        model = Verdict
        fields = ["id", "kind", "reason", "ballots", "size", "created_at"]
        read_only_fields = ["created_at"]


class CodeBatchSerializer(serializers.Serializer[Any]):
    batch = serializers.IntegerField(read_only=True)
    size = serializers.IntegerField(min_value=1, max_value=MAX_BATCH)
    unused = serializers.IntegerField(read_only=True)


class VotingCodeSerializer(serializers.Serializer[Code]):
    code = serializers.CharField(source="__str__")


class BallotReview(Endpoint):
    serializer_class = BallotReviewSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Suspicious clusters of ballots, with the evidence and the tally without them."""
        return self.one(review.review_queue(self.access, poll_of(self.access)))


class BallotVerdicts(Endpoint):
    serializer_class = BallotVerdictSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Decisions on ballots, newest first."""
        return self.page(review.verdicts(self.access))

    @creates
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Void ballots, or keep them and take them off the queue."""
        return self.one(record_verdict(self.access, **self.body()), status=201)


class BallotVerdict(Endpoint):
    @extend_schema(responses={204: None})
    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, verdict_id: str) -> Response:
        """Reverse a decision on ballots."""
        reverse_verdict(self.access, verdict_id=verdict_id)
        return Response(status=204)


class CodeBatches(Endpoint):
    serializer_class = CodeBatchSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Batches of printed voting codes."""
        return self.page(review.code_batches(self.access))

    @creates
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Make a batch of single-use voting codes."""
        size = self.body()["size"]
        batch = issue_codes(self.access, size=size)
        return self.one({"batch": batch, "size": size, "unused": size}, status=201)


class CodeBatch(Endpoint):
    serializer_class = VotingCodeSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, batch: int) -> Response:
        """A batch's codes. It does not say which have been used."""
        if self.access.by_read_token:
            raise Forbidden(_("This token can only read, and codes vote."), code="read_only_token")
        return self.page(review.codes(self.access, batch))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, batch: int) -> Response:
        """Cancel a batch's unused codes."""
        cancel_codes(self.access, batch=batch)
        return Response(status=204)
