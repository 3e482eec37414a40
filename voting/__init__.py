"""The community vote, its abuse review, and comments on projects."""
