import asyncio
import threading

import pytest

CALLERS = 3


@pytest.mark.parametrize("slow", ["case service", "journal"])
async def test_callers_do_not_queue_for_each_others_reads(bot, monkeypatch, slow):
    """Each read waits until all are under way, which never happens if they run one at a time."""
    owner, name = (
        (bot.runtime.cases, "account")
        if slow == "case service"
        else (bot.journal.attempts, "unfinished")
    )
    together, read = threading.Barrier(CALLERS, timeout=10), getattr(owner, name)

    def read_together(customer_id):
        together.wait()
        return read(customer_id)

    monkeypatch.setattr(owner, name, read_together)
    calls = (bot.say("Block my debit card", sender=f"c{n}", token=bot.token()) for n in range(3))
    assert all("Shall I block it?" in reply for reply in await asyncio.gather(*calls))
