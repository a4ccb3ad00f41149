"""Which column of a table has which role."""
