"""Compares a batch with its event, and lists the writes that would bring it in."""
