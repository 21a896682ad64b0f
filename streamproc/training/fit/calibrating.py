"""Fits a model's confidences to how often it is right on data that it did not train on."""

from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from streamproc.model.calibration import Calibration, log_odds

_MIN_OF_EACH = 20


def fit_calibration(findings: Sequence[tuple[float, bool]]) -> Calibration | None:
    """None if too few findings are right, or too few wrong, to tell."""
    right = [is_right for _, is_right in findings]
    if min(sum(right), len(right) - sum(right)) < _MIN_OF_EACH:
        return None
    fitted = LogisticRegression().fit([[log_odds(belief)] for belief, _ in findings], right)
    slope, bias = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
    return Calibration(round(slope, 3), round(bias, 3)) if slope > 0 else None
