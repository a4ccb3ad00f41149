"""Exposure-KL, our variant of KL-Mat, under that study's controlled protocol."""
