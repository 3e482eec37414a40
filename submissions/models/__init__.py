from submissions.models.attachments import Attachment
from submissions.models.drafts import Draft, EarlierText, Image
from submissions.models.projects import Content, Project, ProjectVersion, Ruling, Status
from submissions.models.questions import Question
from submissions.models.teams import Membership, Team

__all__ = [
    "Attachment",
    "Content",
    "Draft",
    "EarlierText",
    "Image",
    "Membership",
    "Project",
    "ProjectVersion",
    "Question",
    "Ruling",
    "Status",
    "Team",
]
