"""The columns of Rasa's SQL tracker store. Its names, `events` and `users`, could be anybody's."""

from __future__ import annotations

from pathlib import Path

import sqlalchemy as sa

from recourse.database import Schema

SCHEMA = Schema("trackers", Path(__file__).with_name("revisions"), patient=False)
metadata = sa.MetaData()

events = sa.Table(
    "tracker_events",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("sender_id", sa.Text, nullable=False, index=True),
    sa.Column("type_name", sa.Text, nullable=False),
    sa.Column("timestamp", sa.Float, index=True),
    sa.Column("intent_name", sa.Text),
    sa.Column("action_name", sa.Text),
    sa.Column("data", sa.Text),
)

users = sa.Table(
    "tracker_users",
    metadata,
    sa.Column("sender_id", sa.Text, primary_key=True),
    sa.Column("user_id", sa.Text, nullable=False, index=True),
    sa.Column("conversation_started_timestamp", sa.Float),
)
