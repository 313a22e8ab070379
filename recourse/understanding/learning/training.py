"""Fits one linear head for the act and one for each facet, with scikit-learn."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from recourse.understanding.learning.encoder import Encoder
from recourse.understanding.learning.examples import Example, ExamplesError, labels_by_head
from recourse.understanding.learning.features import terms_of
from recourse.understanding.learning.model import Model

_MEANING_SHARE = 1.5
# One line of a team's own has to be enough to mend a miss, against hundreds of ours.
_OWN_WEIGHT = 40


def fit(examples: Sequence[Example], encoder: Encoder | None) -> Model:
    if len({example.act for example in examples}) < 2:
        raise ExamplesError("There must be examples of at least two acts.")
    lines = [example.words for example in examples]
    counter = TfidfVectorizer(analyzer=terms_of, binary=True, dtype=np.float32)
    table = counter.fit_transform(lines)
    terms = table.shape[1]
    if encoder:
        with ThreadPoolExecutor(2) as pool:
            meanings = np.stack(list(pool.map(encoder.embed, lines)))
        table = sparse.hstack([table, meanings * _MEANING_SHARE], format="csr")
    importance = np.array([_OWN_WEIGHT if example.own else 1 for example in examples])
    heads, labels, weights, biases = [], [], [], []
    for head, found in labels_by_head(examples).items():
        rows = [row for row, label in enumerate(found) if label]
        if len({found[row] for row in rows}) < 2:
            continue
        svm = LinearSVC(C=0.3, tol=1e-2, dual=True, random_state=0)
        svm.fit(table[rows], [found[row] for row in rows], sample_weight=importance[rows])
        # With two labels there is one margin, which is the second's.
        signs = np.array([[-1], [1]]) if len(svm.classes_) == 2 else np.ones((1, 1))
        heads += [head] * len(svm.classes_)
        labels += svm.classes_.tolist()
        weights.append(svm.coef_ * signs)
        biases.append(svm.intercept_ * signs[:, 0])
    by_feature = np.ascontiguousarray(np.vstack(weights).T, dtype=np.float32)
    return Model(
        heads=np.array(heads),
        labels=np.array(labels),
        terms=counter.get_feature_names_out().astype(str),
        rarity=counter.idf_.astype(np.float32),
        term_weights=by_feature[:terms],
        meaning_weights=by_feature[terms:] * np.float32(_MEANING_SHARE),
        biases=np.concatenate(biases).astype(np.float32),
    )
