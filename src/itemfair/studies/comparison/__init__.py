"""All methods on one held-out top-N task."""
