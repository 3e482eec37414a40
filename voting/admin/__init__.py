"""The organizer's pages for the vote and the comments."""
