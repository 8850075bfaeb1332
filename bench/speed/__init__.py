"""Speed and scale, over real HTTP and a real PostgreSQL. `docs/performance.md` gives the method."""
