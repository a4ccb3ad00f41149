"""Other re-rankers, with which the frontier compares ours."""
