"""KL-Mat (Wang)."""
