from voting.models.ballots import Ballot, Choices, Code, Verdict
from voting.models.comments import Comment, Report
from voting.models.polls import Outcome, Poll, Win

__all__ = ["Ballot", "Choices", "Code", "Comment", "Outcome", "Poll", "Report", "Verdict", "Win"]
