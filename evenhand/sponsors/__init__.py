"""A link for each sponsor, on which they choose their prize's winner without an account."""
