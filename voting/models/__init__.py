from voting.models.ballots import Ballot, Choices, Code, Verdict
from voting.models.comments import Comment, CommentReport
from voting.models.polls import Poll, PublishedTally, Win

__all__ = [
    "Ballot",
    "Choices",
    "Code",
    "Comment",
    "CommentReport",
    "Poll",
    "PublishedTally",
    "Verdict",
    "Win",
]
