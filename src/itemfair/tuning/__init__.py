"""Sweeping settings, and choosing among them on validation data."""
