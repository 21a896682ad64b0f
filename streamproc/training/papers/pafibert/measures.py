"""The paper's measures, in percent."""

import warnings

import numpy as np
from imblearn.metrics import geometric_mean_score, make_index_balanced_accuracy
from numpy.typing import NDArray
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import precision_recall_fscore_support

_balanced_accuracy = make_index_balanced_accuracy(alpha=0.1, squared=True)(geometric_mean_score)


def measure(gold: NDArray[np.int64], chosen: NDArray[np.int64]) -> dict[str, float]:
    """Macro averages over the frames of `gold`, and two figures that weigh a frame by its count.

    The authors' training scripts and imbalanced-learn's report give `iba_weighted`.
    """
    each = {"labels": np.unique(gold), "average": None}
    with warnings.catch_warnings():
        # A frame that is never chosen has a precision of 0.
        warnings.simplefilter("ignore", UndefinedMetricWarning)
        precision, recall, f1, support = precision_recall_fscore_support(gold, chosen, **each)
        iba = _balanced_accuracy(gold, chosen, **each)
    figures = {
        "precision": precision.mean(),
        "recall": recall.mean(),
        "f1": f1.mean(),
        "iba": iba.mean(),
        "iba_weighted": np.average(iba, weights=support),
        "accuracy": (gold == chosen).mean(),
    }
    return {name: 100 * float(figure) for name, figure in figures.items()}
