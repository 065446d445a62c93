"""SFFS and the quadratic classifier as scikit-learn estimators."""

from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from irispad.core.arrays import Array, Flags, Floats
from irispad.learning.quadratic import class_moments, log_densities
from irispad.learning.sffs import Criterion, best_subset, select_subsets


def _training_data(estimator: Any, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Array]:
    vectors, classes = validate_data(estimator, X, y, dtype=np.float64)
    check_classification_targets(classes)
    if len(np.unique(classes)) < 2:
        raise ValueError("fitting needs two classes, but the data has 1 class")
    return vectors, classes


class DiagonalQuadraticClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One normal density with diagonal covariance for each class, and equal priors.

    Unlike `GaussianNB` it needs no standardising: its variance floor is relative to each feature.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        vectors, classes = _training_data(self, X, y)
        self.classes_ = np.unique(classes)
        self.means_, self.variances_ = class_moments(vectors, classes)
        return self

    def _log_likelihoods(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        vectors = validate_data(self, X, reset=False, dtype=np.float64)
        return np.asarray(log_densities(vectors, self.means_, self.variances_).sum(axis=2).T)

    def decision_function(self, X: ArrayLike) -> Floats:
        """With two classes, the log-likelihood ratio of the second; else each class's log-likelihood."""
        likelihoods = self._log_likelihoods(X)
        return likelihoods[:, 1] - likelihoods[:, 0] if len(self.classes_) == 2 else likelihoods

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.asarray(softmax(self._log_likelihoods(X), axis=1))

    def predict(self, X: ArrayLike) -> Array:
        likeliest = self._log_likelihoods(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])


class FloatingSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """SFFS for `DiagonalQuadraticClassifier` on two classes.

    `criterion` is `"cv"` (folds that keep `groups` apart) or the paper's `"training"` error.
    After fitting, `subsets_` maps each size to the best subset found and its error: the equal-error ACE
    for `"training"`, and the APCER at strict thresholds for `"cv"`.
    """

    def __init__(self, criterion: Criterion = "cv", max_features: int | None = None, random_state: int = 0):
        self.criterion = criterion
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if self.criterion not in get_args(Criterion):
            raise ValueError(f"criterion must be one of {get_args(Criterion)}, not {self.criterion!r}")
        vectors, classes = _training_data(self, X, y)
        if len(np.unique(classes)) > 2:
            raise ValueError("Only binary classification is supported.")
        self.subsets_ = select_subsets(
            vectors,
            classes == np.unique(classes)[1],
            np.arange(len(vectors)) if groups is None else np.asarray(groups),
            self.criterion,
            self.max_features or vectors.shape[1],
            self.random_state,
        )
        self.support_ = np.isin(np.arange(vectors.shape[1]), best_subset(self.subsets_))
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
