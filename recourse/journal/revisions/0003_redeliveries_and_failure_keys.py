"""Every message's id, the turns in hand, and the keys that failed verifications are found by."""

import sqlalchemy as sa
from alembic import op

from lib.filing import digest

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _remember_message_ids()
    op.create_table(
        "turns_in_hand",
        sa.Column("sender_digest", sa.Text(), primary_key=True),
        sa.Column("fence", sa.Text(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False, index=True),
    )
    op.add_column(
        "verification_failures",
        sa.Column("keyed", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_index(
        "ix_verification_failures_unkeyed", "verification_failures", ["line", "keyed", "at"]
    )
    op.create_table(
        "failure_keys",
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("failure", sa.Integer(), primary_key=True, index=True),
        sqlite_with_rowid=False,
    )


def _remember_message_ids() -> None:
    """Only the id of each conversation's last message was kept."""
    op.add_column("turns", sa.Column("message_id", sa.Text()))
    op.execute(
        """
        UPDATE turns SET message_id = (
            SELECT max(message_id) FROM conversations WHERE conversation_id = turns.conversation_id
        ) WHERE id IN (
            SELECT max(turns.id) FROM turns JOIN conversations USING (conversation_id)
            WHERE conversations.message_id IS NOT NULL GROUP BY conversation_id
        )
        """
    )
    deliveries = op.create_table(
        "deliveries",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("at", sa.Float(), nullable=False, index=True),
    )
    known = op.get_bind().exec_driver_sql(
        "SELECT sender, holder, message_id, updated_at FROM conversations"
        " WHERE message_id IS NOT NULL"
    )
    rows = [
        {"digest": digest(sender, digest(holder or ""), digest(message_id)), "at": at}
        for sender, holder, message_id, at in known
    ]
    op.bulk_insert(deliveries, rows)
