"""Methods for imbalanced data, as scikit-learn estimators, and the means to compare them.

    X2, y2 = sb.PDFOS(rate="300%").fit_resample(X, y)
    model = sb.BalancedForest(trees=200).fit(X, y)
    result = sb.compare(frame, target="is_fraud", preset="quick")
    model = result.fit()
"""
from . import _native
from ._classifier import Classifier as Classifier  # noqa: F401
from ._compare import compare as compare  # noqa: F401
from ._estimator import Notice as Notice  # noqa: F401
from ._fit import fit as fit  # noqa: F401
from ._model import Model as Model, load as load  # noqa: F401
from ._plugins import classifier as classifier, sampler as sampler  # noqa: F401
from ._result import Result as Result  # noqa: F401
from ._sampler import Sampler as Sampler  # noqa: F401
from .methods import *  # noqa: F401, F403 (the build writes this module)

__version__ = _native.version()
