"""The panel meeting: a closed round's ranked list, opened to its judges."""
