"""Requests are read through these schemas. Replies are described by them, and tests check the two agree."""
