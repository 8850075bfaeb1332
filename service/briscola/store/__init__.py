"""PostgreSQL: the only state, lock, queue, clock and message bus."""
