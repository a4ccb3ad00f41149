"""Splitting data, scoring lists and choosing settings."""
