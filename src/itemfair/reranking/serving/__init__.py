"""Re-ranking one user at a time, from what a fit on many has learnt."""
