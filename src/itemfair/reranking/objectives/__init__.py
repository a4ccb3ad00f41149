"""Our re-rankers: one file for each term that is added to the lists' scores."""
