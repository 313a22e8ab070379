import random
from functools import partial

from recourse.journal import retention
from recourse.journal.lockouts import Keys
from recourse.journal.schema import failure_keys
from recourse.understanding.identity import could_be_same_name, name_matches
from recourse.understanding.identity.name_keys import keys_matching, keys_of, keys_resembling
from tests.journal.rig import together
from tests.understanding.test_name_keys import misheard, word


def attempt(journal, claim="ana silva", *, right=False, line="bank"):
    """The customer is Ana Silva, whom any claim with her surname could mean."""
    could_mean_her = (lambda earlier: earlier.endswith("silva")) if right else None
    return journal.lockouts.judge(line, claim, claim.__eq__, could_mean_her)


def attempt_by_name(journal, heard, customer=None, read=None):
    """`customer` is whose details were right. `read` gathers the earlier claims looked at."""
    read = [] if read is None else read

    def alike(earlier):
        read.append(earlier)
        return could_be_same_name(earlier, heard)

    def proven(earlier):
        read.append(earlier)
        return name_matches(earlier, *customer)

    keys = Keys(keys_of, keys_resembling(heard), keys_matching(*customer) if customer else ())
    return journal.lockouts.judge("bank", heard, alike, customer and proven, keys)


def test_the_fifth_failure_locks_even_the_right_details_out_for_a_day(rig):
    assert [attempt(rig.journal) for _ in range(5)] == ["mismatch"] * 4 + ["locked"]
    rig.now += 24 * 3600 - 1
    assert attempt(rig.another_journal(), right=True) == "locked"
    rig.now += 1
    assert attempt(rig.journal, right=True) == "verified"


def test_verifying_does_not_wipe_the_count(rig):
    for _ in range(4):
        attempt(rig.journal)
    assert [attempt(rig.journal, right=True), attempt(rig.journal)] == ["verified", "locked"]


def test_varying_the_name_gains_no_guesses_and_does_not_reveal_a_right_one(rig):
    for first in ("anna", "hana", "ann", "anya", "una"):
        attempt(rig.journal, f"{first} silva")
    assert attempt(rig.journal, right=True) == "mismatch"


def test_a_lock_holds_neither_other_people_nor_the_other_line(rig):
    for _ in range(5):
        attempt(rig.journal, "bo chen")
        attempt(rig.journal, line="shop")
    assert attempt(rig.journal, right=True) == "verified"


def test_guesses_at_once_get_no_more_tries(rig):
    verdicts = together(*(partial(attempt, rig.another_journal()) for _ in range(8)))
    assert verdicts.count("mismatch") == 4


def test_a_customer_is_locked_out_just_when_a_full_scan_says_so(rig):
    chance, failed, verdicts = random.Random(4), [], []
    customers = [(word(chance, 3), word(chance, 3)) for _ in range(8)]
    for _ in range(100):
        customer = chance.choice(customers)
        failed.append(heard := misheard(chance, *customer))
        rig.journal.lockouts.judge("bank", heard, heard.__eq__, None, Keys(keys_of, (), ()))
        # Under a name like no other, so that only the customer's own count can refuse them.
        verdicts.append(attempt_by_name(rig.journal, "", customer) == "verified")
        assert verdicts[-1] == (sum(name_matches(earlier, *customer) for earlier in failed) < 5)
    assert 10 < sum(verdicts) < 90


def test_a_made_up_name_locks_like_a_real_one(rig):
    def verdicts(spellings, customer):
        wrong = [attempt_by_name(rig.journal, heard) for heard in spellings]
        return [*wrong, attempt_by_name(rig.journal, spellings[0], customer)]

    real = ["Ana Silva", "Anna Silva", "Silva Ana", "Ana Sylva", "Dr Ana Silva"]
    made_up = ["Ila Brandt", "Illa Brandt", "Brandt Ila", "Ila Brant", "Dr Ila Brandt"]
    locks = ["mismatch"] * 4 + ["locked"] * 2
    assert verdicts(real, ("Ana", "Silva")) == verdicts(made_up, None) == locks


def test_other_peoples_failures_are_not_read(rig):
    for other in ("Bo Chen", "Ana Okafor", "Priya Silva", "Anna Sylva"):
        attempt_by_name(rig.journal, other)
    read = []
    assert attempt_by_name(rig.journal, "Ana Silva", ("Ana", "Silva"), read) == "verified"
    assert set(read) == {"Anna Sylva"}


def test_a_failures_keys_expire_with_it(rig):
    for _ in range(5):
        attempt_by_name(rig.journal, "Ana Silva")
    rig.now += 24 * 3600 + 1
    assert attempt_by_name(rig.journal, "Ana Silva", ("Ana", "Silva")) == "verified"
    retention.sweep(rig.journal)
    with rig.journal.database.read() as connection:
        assert connection.execute(failure_keys.select()).all() == []
