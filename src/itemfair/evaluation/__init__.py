"""Scoring lists against held-out data."""
