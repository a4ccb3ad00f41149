"""Both papers' experiments on other data: the public sets, and a user's own file."""
