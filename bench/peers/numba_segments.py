"""LinUCB and logistic Thompson sampling on segments, as a Numba user writes them who skips the context's zeros.

The context is one-hot, so each arm's V is diagonal, and a round reads and writes only its own segment's row.
"""

import math

import numpy as np
from numba import njit


def build(job):
    """Returns run(replicates) -> [(mean, mean square) of cumulative pseudo-regret, per round]."""
    segments = job.spec["environment"]["segments"]
    means = np.array([segment["means"] for segment in segments], dtype=np.float64)
    shares = np.cumsum([float(segment.get("share", 1)) for segment in segments])
    bests, (count, arms), horizon = means.max(axis=1), means.shape, job.horizon
    logistic = job.policy == "logistic-thompson"
    width, ridge = float(job.settings.get("scale" if logistic else "width", 1)), float(job.settings.get("ridge", 1))

    @njit(fastmath=True, error_model="numpy")
    def laplace(click, mean, variance):
        odds = 0.0
        while True:
            p = 1 / (1 + math.exp(-odds))
            weight = p * (1 - p)
            step = (click - p + weight * (odds - mean)) / (1 + variance * weight)
            move = mean + variance * step - odds
            odds += move
            if abs(move) <= 1e-6 * (1 + abs(mean)):
                return step, weight

    @njit(fastmath=True, error_model="numpy")
    def simulate(rng, replicates):
        first, second = np.zeros(horizon), np.zeros(horizon)
        estimate, inverse = np.zeros((count, arms)), np.zeros((count, arms))
        for _ in range(replicates):
            estimate[:], inverse[:], regret = 0, 1 / ridge, 0.0
            for t in range(horizon):
                target, s = rng.random() * shares[-1], 0
                for j in range(count - 1):
                    s += shares[j] <= target
                arm, top = 0, -1e300
                for k in range(arms):
                    bonus = width * math.sqrt(inverse[s, k])
                    index = estimate[s, k] + (bonus * rng.standard_normal() if logistic else bonus)
                    arm = k if index > top else arm
                    top = max(top, index)
                click, mean, variance = 1.0 * (rng.random() < means[s, arm]), estimate[s, arm], inverse[s, arm]
                step, weight = laplace(click, mean, variance) if logistic else ((click - mean) / (1 + variance), 1.0)
                estimate[s, arm] += step * variance
                inverse[s, arm] = variance / (1 + weight * variance)
                regret += bests[s] - means[s, arm]
                first[t] += regret
                second[t] += regret * regret
        return first / replicates, second / replicates

    rng = np.random.Generator(np.random.SFC64(1))
    return lambda replicates: [simulate(rng, replicates)]
