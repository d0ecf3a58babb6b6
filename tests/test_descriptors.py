import numpy as np
import pytest
from helpers import DATA
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from scdd_qgis.descriptors.gaussian import Gaussian
from scdd_qgis.descriptors.holdout import assign_folds, threshold
from scdd_qgis.descriptors.svdd import SVDD
from scdd_qgis.descriptors.table import METHODS
from scdd_qgis.features.recipe import FeatureOptions
from scdd_qgis.kernels.radial import LogRadialSum
from scdd_qgis.kernels.sketch import sketch
from scdd_qgis.sampling.groups import random_keys, spread_over_groups


def toolbox(name):
    return np.loadtxt(DATA / "dd_tools" / f"{name}.csv", delimiter=",", skiprows=1)


TRAIN, QUERY = toolbox("train"), toolbox("query")


def fields(rng, count, size=30, bands=5, between=1.0):
    groups = np.repeat(np.arange(count), size)
    return rng.normal(0, between, (count, bands))[groups] + rng.normal(0, 0.5, (len(groups), bands)), groups


def test_gaussian_scores_match_dd_tools():
    scores = Gaussian(regularisation=0.001).fit(TRAIN).score_samples(QUERY)
    np.testing.assert_allclose(scores, toolbox("gauss")[:, 0], rtol=1e-9)


def test_svdd_reaches_the_optimum_of_the_incremental_solver_of_dd_tools():
    svdd = SVDD(width=3).fit(TRAIN)
    np.testing.assert_allclose(-svdd.squared_distances(QUERY), toolbox("incsvdd_rbf")[:, 0], rtol=1e-6)
    assert len(svdd.kernel_.points) == 30
    assert np.array_equal(np.argsort(svdd.score_samples(QUERY)), np.argsort(toolbox("incsvdd_rbf")[:, 0]))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_table_defaults_are_the_estimators(method):
    defaults = method.create().get_params()
    assert {s.name: s.default for s in method.settings} | {"rejection": 0.1, "random_state": 0} == defaults


@pytest.mark.parametrize("name", METHODS)
def test_a_tenth_of_new_fields_is_rejected(name, rng):
    missed = []
    for _ in range(4):
        X, groups = fields(rng, 30, size=10)
        descriptor = METHODS[name].create().fit(X, groups=groups, features=FeatureOptions())
        missed.append(np.mean(descriptor.predict(fields(rng, 400, size=5)[0]) == -1))
    assert 0.05 < np.mean(missed) < 0.17


def test_ignoring_groups_would_reject_far_more(rng):
    X, groups = fields(rng, 12, bands=8, between=2)
    new = fields(rng, 300, size=5, bands=8, between=2)[0]
    assert np.mean(SVDD().fit(X).predict(new) == -1) > 2 * np.mean(
        SVDD().fit(X, groups=groups).predict(new) == -1
    )


def test_narrow_svdd_still_rejects_what_is_far(rng):
    X, groups = fields(rng, 4, between=10)
    svdd = SVDD(width=0.5).fit(X, groups=groups)
    assert svdd.offset_ < -100
    assert svdd.predict(np.array([X[0], X[0] + 500])).tolist() == [1, -1]


def test_threshold_by_hand():
    assert threshold(np.arange(20.0), 0.1) == 1.5
    assert threshold(np.array([0.0, 1, 1, 1, 1, 1, 1, 1, 1, 2]), 0.3) == 0.5
    assert threshold(np.arange(20.0), 0) < 0
    assert threshold(np.zeros(5), 0.1) < 0


def test_folds_keep_groups_whole(rng):
    for _ in range(20):
        groups = rng.integers(0, rng.integers(2, 40), 200)
        folds = assign_folds(groups, rng)
        assert len(set(zip(groups, folds))) == len(set(groups))
        assert len(set(folds)) == min(10, len(set(groups)))


def test_thinning_in_stages_is_thinning_once(rng):
    for _ in range(10):
        groups, keys = rng.geometric(0.3, 900), random_keys(np.arange(900), 3)
        kept = np.empty(0, int)
        for part in np.array_split(rng.permutation(900), 7):
            kept = np.r_[kept, part]
            kept = kept[spread_over_groups(groups[kept], keys[kept], 100)]
        assert np.array_equal(np.sort(kept), spread_over_groups(groups, keys, 100))
        assert set(groups[kept]) == set(groups)


@pytest.mark.parametrize("gamma", [0.02, 0.5, 40])
def test_log_radial_sum_matches_scipy_near_and_far(gamma, rng):
    points, weights = rng.normal(size=(150, 4)), rng.random(150) + 0.01
    x = rng.normal(size=(4, 3000)) * np.geomspace(0.5, 50, 3000)
    kernel = LogRadialSum(points, weights, gamma)
    expected = logsumexp(-gamma * cdist(x.T, points, "sqeuclidean"), b=weights, axis=1)
    np.testing.assert_allclose(kernel.score(x), expected, rtol=1e-7, atol=1e-7)
    for cut in np.quantile(expected, [0.3, 0.6, 0.9]):
        clear = np.abs(expected - cut) > 1e-3
        assert np.array_equal(
            (kernel.decider(cut)(x.astype(np.float32)) >= cut)[clear], (expected >= cut)[clear]
        )


def test_a_sketch_never_errs_by_more_than_it_says(rng):
    for _ in range(5):
        points, weights, x = (
            rng.normal(size=(120, 3)),
            rng.normal(1, 1, 120) / 120,
            rng.normal(0, 2, (4000, 3)),
        )
        rough = sketch(points, weights, 0.1, tolerance=0.02)
        exact = np.exp(-0.1 * cdist(x, points, "sqeuclidean")) @ weights
        assert (
            np.abs(np.exp(-0.1 * cdist(x, rough.points, "sqeuclidean")) @ rough.weights - exact).max()
            <= rough.error
            <= 0.02
        )
