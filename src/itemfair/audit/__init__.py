"""The analyses on a user's own data."""
