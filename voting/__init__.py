"""The place for community voting. It has no tables or routes yet."""
