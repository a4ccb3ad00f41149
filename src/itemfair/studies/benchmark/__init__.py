"""Our methods on two public splits, beside published results; and on two logs with times."""
