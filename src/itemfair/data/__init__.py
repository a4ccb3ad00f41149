"""Fetching, reading, preprocessing and splitting data."""
