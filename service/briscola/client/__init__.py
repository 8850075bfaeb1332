"""The terminal client, and the offline check of a record. It reaches the service over HTTP alone."""
