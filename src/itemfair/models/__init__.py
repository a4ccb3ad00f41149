"""The methods, as functions of sparse matrices."""
