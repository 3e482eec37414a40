"""Files of scores that organizers bring, read without a database."""
