"""Our methods on two public splits, beside published results."""
