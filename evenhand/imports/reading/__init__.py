"""Turns a file into a batch of rows. Nothing here touches the database."""
