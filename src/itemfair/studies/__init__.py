"""What uses the library: a paper's replication, the comparison, the audit."""
