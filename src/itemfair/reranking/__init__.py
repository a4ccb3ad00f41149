"""Choosing lists from any model's candidates, so that they serve more items."""
