"""From the cells of a column to ids, numbers, times or names."""
