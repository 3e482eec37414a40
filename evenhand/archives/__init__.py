"""Event archives: exporting a whole event as one ZIP file, and restoring it elsewhere."""
