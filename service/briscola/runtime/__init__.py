"""Processes. `supervisor` starts `web` (gunicorn) and `background`, and outlives neither by long."""
