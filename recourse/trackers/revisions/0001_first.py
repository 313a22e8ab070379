"""The events of Rasa's trackers, and the users that Rasa may file them under."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tracker_events",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("sender_id", sa.Text(), nullable=False, index=True),
        sa.Column("type_name", sa.Text(), nullable=False),
        sa.Column("timestamp", sa.Float(), index=True),
        sa.Column("intent_name", sa.Text()),
        sa.Column("action_name", sa.Text()),
        sa.Column("data", sa.Text()),
    )
    op.create_table(
        "tracker_users",
        sa.Column("sender_id", sa.Text(), primary_key=True),
        sa.Column("user_id", sa.Text(), nullable=False, index=True),
        sa.Column("conversation_started_timestamp", sa.Float()),
    )
