"""Data, models and metrics in; a tidy table out."""
