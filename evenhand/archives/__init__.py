"""A whole event as one ZIP file: writing it, and restoring it elsewhere."""
