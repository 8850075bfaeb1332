"""Briscola for any app: a rules engine, and an HTTP service around it."""
