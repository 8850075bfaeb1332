"""Rows that mean nothing: `db/queries/confirmations.py` writes one in order to have a commit to wait for."""

from sqlalchemy import Column, Integer, Table

from briscola.db.tables.base import metadata

confirmations = Table(
    "confirmations", metadata, Column("slot", Integer, primary_key=True, autoincrement=False)
)
