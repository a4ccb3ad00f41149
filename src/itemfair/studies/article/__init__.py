"""The article that reports on all the studies."""
