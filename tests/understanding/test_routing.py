"""The released way to ask which flows a line is about."""

import pytest

from recourse.understanding.routing import ExamplesError, load_router, train

AT_A_BANK = ["dispute_charge", "block_card", "talk_to_desk", "greet"]
AT_A_SHOP = ["return_item", "order_status", "talk_to_desk", "greet"]


@pytest.mark.parametrize(
    ("text", "among", "found"),
    [
        ("I have lost my card, please block it", AT_A_BANK, ("block_card",)),
        ("I have lost my card, please block it", AT_A_SHOP, ()),
        ("I have lost my card, please block it", ["dispute_charge"], ()),
        ("I would like to return my boots", AT_A_SHOP, ("return_item",)),
        ("I need to speak to a person", AT_A_SHOP, ("talk_to_desk",)),
        ("hello there", AT_A_BANK, ("greet",)),
    ],
)
def test_a_line_is_routed_among_the_flows_given(text, among, found):
    assert load_router().route(text, among).topics == found


def test_a_router_is_trained_from_a_folder_that_has_examples(tmp_path):
    with pytest.raises(ExamplesError, match="no example utterances"):
        train(tmp_path, tmp_path / "models")
    (tmp_path / "block_card.txt").write_text("block my card\nstop the card")
    (tmp_path / "other.txt").write_text("nice weather\nsing a song")
    routing = train(tmp_path, tmp_path / "models").route("block the card", AT_A_BANK)
    assert (routing.topics, routing.sure, routing.guesses) == (("block_card",), True, ())
