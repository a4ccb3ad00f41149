"""The numerical kernels, as functions of sparse matrices."""
