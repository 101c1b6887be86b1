"""scikit-learn's and imbalanced-learn's own checks, on the class of every shipped method."""
import functools
import unittest
import warnings

import imblearn.utils.estimator_checks as imblearn_checks
import pytest
import sklearn.utils.estimator_checks as sklearn_checks

from package import SHIPPED, sb

# The checks that cannot apply, each with why and with the classes that it is waived for.
CANNOT_APPLY = {
    "check_classifiers_with_encoded_labels": (
        "It sets imbalanced-learn's sampling_strategy.", [sb.Classifier]),
    "check_samplers_multiclass_ova": (
        "It gives a column of labels for each class, and these take one column.", [sb.Sampler]),
    "check_samplers_pandas_sparse": (
        "It wants sparse columns back, and new rows are dense.", [sb.Sampler]),
    "check_sample_weights_not_overwritten": (
        "It weighs one row, and LIBSVM takes one weight a class.", [sb.LibSVM]),
    "check_sample_weights_invariance": (
        "It shuffles the rows and wants 7 equal digits, and SMO stops sooner, as it does in SVC. Boosting draws its "
        "rows by their order.", [sb.SVM, sb.BoostedTrees]),
    "check_sample_weight_equivalence_on_dense_data": (
        "A weight is not a repeated row where rows are drawn, counted as neighbours, left out one at a time or set a "
        "kernel's width; and boosting rounds its sums.",
        [sb.Forest, sb.BalancedForest, sb.RUSBoost, sb.SMOTEBoost, sb.EasyEnsemble, sb.SelfPaced, sb.KNN,
         sb.LOOAUCOFS, sb.PSOOFS, sb.KMeansWLSE, sb.SVM, sb.LibSVM, sb.XGBoost, sb.BoostedTrees]),
}

# Fewer members than by default, since the checks fit each class about a hundred times.
SMALL = {"trees": 10, "rounds": 10, "members": 3}


def checks_of(estimator):
    if hasattr(sklearn_checks, "estimator_checks_generator"):
        yield from (check for _, check in sklearn_checks.estimator_checks_generator(estimator))
    else:
        yield from (check for _, check in sklearn_checks.check_estimator(estimator, generate_only=True))
    further = [*imblearn_checks._yield_all_checks(estimator), sklearn_checks.check_dataframe_column_names_consistency]
    yield from (functools.partial(check, type(estimator).__name__) for check in further)


@pytest.mark.parametrize("made", SHIPPED, ids=lambda made: made.__name__)
def test_the_class_passes_the_checks(made):
    estimator = made(random_state=0)
    estimator.set_params(**{name: min(value, getattr(estimator, name)) for name, value in SMALL.items()
                            if getattr(estimator, name, None)})
    failures, ran = {}, set()
    for check in checks_of(estimator):
        name = check.func.__name__
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", sb.Notice)
                check(estimator)
        except unittest.SkipTest:
            continue
        except Exception as error:
            failures[name] = f"{type(error).__name__}: {error}"[:300]
        ran.add(name)
    excused = {name for name, (_, classes) in CANNOT_APPLY.items() if issubclass(made, tuple(classes))}
    assert len(ran) > 30
    assert {name: cause for name, cause in failures.items() if name not in excused} == {}
