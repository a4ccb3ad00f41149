"""A user's file or frame, read as `Interactions`."""
