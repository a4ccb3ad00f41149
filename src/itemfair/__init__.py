"""Fairness to items in recommenders."""
