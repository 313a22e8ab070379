"""The assistant's own tables. Times are Unix seconds, from the real clock."""

from __future__ import annotations

from pathlib import Path

import sqlalchemy as sa

from recourse.database import Schema

SCHEMA = Schema("journal", Path(__file__).with_name("revisions"), patient=False)
metadata = sa.MetaData()

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("customer_id", sa.Text, nullable=False),
    sa.Column("subject_id", sa.Text, nullable=False),
    sa.Column("payload", sa.JSON, nullable=False),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("reported_at", sa.Text),
    # The filing's place while the attempt is live, and null after.
    sa.Column("live_subject", sa.Text),
    sa.Column("consent_id", sa.Text, nullable=False, unique=True),
    sa.Column("subject_label", sa.Text, nullable=False),
    sa.Column("read_back", sa.Text, nullable=False),
    sa.Column("consent_words", sa.Text, nullable=False),
    sa.Column("customer_name", sa.Text),
    sa.Column("contact", sa.Text),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("reference", sa.Text, index=True),
    sa.Column("refusal", sa.Text),
    sa.Column("told", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False),
    sa.Column("checks", sa.Integer, nullable=False),
    # Null once settled. Pushing it forward is also how a reconciler claims the attempt.
    sa.Column("due_at", sa.Float, index=True),
    sa.Column("not_before", sa.Float, nullable=False),
    # While it waits for a person's approval, nothing sends it and it is never due.
    sa.Column("held", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("card_kind", sa.Text),
    sa.UniqueConstraint("customer_id", "live_subject", name="one_live_attempt"),
    sa.UniqueConstraint("customer_id", "key", name="one_attempt_for_a_key"),
)
exchanges = sa.Table(
    "exchanges",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, index=True),
    sa.Column("at", sa.Float, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("operation", sa.Text, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
)
tickets = sa.Table(
    "tickets",
    metadata,
    sa.Column("reference", sa.Text, primary_key=True),
    sa.Column("line", sa.Text, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    # What the ticket is about while it is open, and null after: one open ticket for a matter.
    sa.Column("open_matter", sa.Text, unique=True),
    sa.Column("digest", sa.Text, index=True),
    sa.Column("customer_id", sa.Text, index=True),
    sa.Column("customer_name", sa.Text),
    sa.Column("contact", sa.Text),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("needs_person", sa.Boolean, nullable=False),
    sa.Column("opened_at", sa.Float, nullable=False),
    sa.Column("reply_by", sa.Float, nullable=False),
    sa.Column("resolved_at", sa.Float),
    sa.Column("urgent", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("subject_id", sa.Text),
    sa.Column("card_kind", sa.Text),
    sa.Index("ix_tickets_queue", "resolved_at", "opened_at"),
)
ticket_notes = sa.Table(
    "ticket_notes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("ticket", sa.Text, nullable=False, index=True),
    sa.Column("at", sa.Float, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("act", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("conversation_id", sa.Text),
)
verification_failures = sa.Table(
    "verification_failures",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("line", sa.Text, nullable=False),
    sa.Column("claim", sa.Text, nullable=False),
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("keyed", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("ix_verification_failures_unkeyed", "line", "keyed", "at"),
)
failure_keys = sa.Table(
    "failure_keys",
    metadata,
    sa.Column("key", sa.BigInteger, primary_key=True),
    sa.Column("failure", sa.Integer, primary_key=True, index=True),
    sqlite_with_rowid=False,
)
conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("sender", sa.Text, primary_key=True),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("holder", sa.Text),
    sa.Column("turn_count", sa.Integer, nullable=False),
    sa.Column("minute_began_at", sa.Float, nullable=False),
    sa.Column("turns_this_minute", sa.Integer, nullable=False),
    sa.Column("updated_at", sa.Float, nullable=False, index=True),
    sa.Column("state", sa.JSON),  # The built-in engine's tracker. Rasa keeps its own.
    sa.Column("message_id", sa.Text),  # Of the last message, if its client gave it one.
)
turns = sa.Table(
    "turns",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("said", sa.Text, nullable=False),
    sa.Column("replied", sa.Text, nullable=False),
    sa.Column("message_id", sa.Text),
)
# Each message id that a turn was begun for, whether or not that turn was then saved.
deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("at", sa.Float, nullable=False, index=True),
)
# A row lasts from a turn's beginning until it is saved, which only the holder of `fence` may do.
turns_in_hand = sa.Table(
    "turns_in_hand",
    metadata,
    sa.Column("sender_digest", sa.Text, primary_key=True),
    sa.Column("fence", sa.Text, nullable=False),
    sa.Column("at", sa.Float, nullable=False, index=True),
)
participants = sa.Table(
    "participants",
    metadata,
    sa.Column("customer_id", sa.Text, primary_key=True),
    sa.Column("conversation_id", sa.Text, primary_key=True, index=True),
)
# One row at most. `version` is a digest of the passages.
help_pages = sa.Table(
    "help_pages",
    metadata,
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("passages", sa.JSON, nullable=False),
    sa.Column("demo", sa.Boolean, nullable=False),
    sa.Column("encoder", sa.Text),
    sa.Column("meanings", sa.LargeBinary),
)
unanswered = sa.Table(
    "unanswered",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("said", sa.Text, nullable=False),
)
outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("event", sa.JSON, nullable=False),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("due_at", sa.Float, nullable=False, index=True),
)
staff = sa.Table(
    "staff",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("password_hash", sa.Text, nullable=False),
    # Signed into each session, and drawn afresh in order to end them all.
    sa.Column("session_salt", sa.Text, nullable=False),
)
# Sessions begun with the desk token have no account, and so no salt to draw afresh.
sign_outs = sa.Table(
    "sign_outs",
    metadata,
    sa.Column("session", sa.Text, primary_key=True),
    sa.Column("expires_at", sa.Float, nullable=False),
)
