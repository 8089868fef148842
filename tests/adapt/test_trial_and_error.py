import numpy as np
import pytest
from scipy.spatial.distance import cdist

from evorobo.adapt import TrialAndError
from evorobo.search import Elites

PLACES = np.random.default_rng(0).random((400, 3))
ELITES = Elites(np.arange(400)[:, None], 1 + PLACES[:, 0], PLACES)
TRUTH = ELITES.fitness * (1 - PLACES[:, 0] ** 2 * PLACES[:, 1] ** 0.2)  # Damage spoils the fastest gaits most.


def matern(a, b):
    d = np.sqrt(5) * cdist(a, b) / 0.4
    return (1 + d + d * d / 3) * np.exp(-d)


def test_trials_follow_the_papers_equations():
    trials = list(TrialAndError().trials(ELITES, lambda genome: TRUTH[genome[0]]))
    mean, variance, tried = ELITES.fitness, np.ones(400), []
    assert len(trials) > 2
    for trial in trials:
        assert trial.gait == np.argmax(mean + 0.05 * np.sqrt(variance))
        assert (trial.expected, trial.measured) == pytest.approx((mean[trial.gait], TRUTH[trial.gait]))
        tried.append(trial.gait)
        across = matern(PLACES, PLACES[tried])
        weights = across @ np.linalg.inv(across[tried] + 0.001 * np.eye(len(tried)))
        mean, variance = ELITES.fitness + weights @ (TRUTH - ELITES.fitness)[tried], 1 - (weights * across).sum(axis=1)
        np.testing.assert_allclose(trial.beliefs, mean, atol=1e-8)
        assert (TRUTH[tried].max() > 0.9 * mean.max()) == (trial is trials[-1])
    assert TRUTH[tried].max() > 0.8 * TRUTH.max()


def test_an_undamaged_robot_needs_one_trial_and_a_hopeless_one_gets_twenty():
    assert len(list(TrialAndError().trials(ELITES, lambda genome: ELITES.fitness[genome[0]]))) == 1
    assert len(list(TrialAndError().trials(ELITES, lambda genome: 0.0))) == 20
