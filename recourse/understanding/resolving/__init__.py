"""Finds the records that a reading means, and folds its requests into a wish.

Everything here is pure. It filters and compares, and knows names but no ways of asking. A turn that
adds nothing leaves a wish as it was, since any change forces a new read-back.
"""
