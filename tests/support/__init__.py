"""What the tests and the benchmarks share: real servers, and a client that checks their replies."""
