"""Benchmarks. Run each with `python -m bench.NAME`."""
