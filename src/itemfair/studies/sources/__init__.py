"""The published points, made anew from the PCA paper and from the KL-Mat author's program."""
