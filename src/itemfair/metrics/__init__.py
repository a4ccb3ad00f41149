"""Measures of accuracy, reconstruction and exposure."""
