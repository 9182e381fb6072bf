"""The outside baseline of auto.ts: random picks, sktime's MiniRocket and scikit-learn's ridge classifier."""

import json
import sys

import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.preprocessing import StandardScaler
from sktime.transformations.panel.rocket import MiniRocket

request = json.load(sys.stdin)
accuracies = []
for paths in request["files"]:
    train, test = (np.loadtxt(path) for path in paths)
    rocket = MiniRocket(random_state=0, n_jobs=-1).fit(train[:, None, 1:])
    pool, unseen = (rocket.transform(split[:, None, 1:]).to_numpy() for split in (train, test))
    # Scaled on the whole pool, which needs no labels.
    scaler = StandardScaler().fit(pool)
    pool, unseen = scaler.transform(pool), scaler.transform(unseen)

    def accuracy(percent, seed):
        picks = np.random.default_rng(seed).permutation(len(pool))[: int(len(pool) * percent / 100 + 0.5)]
        if len(set(train[picks, 0])) == 1:
            return np.mean(test[:, 0] == train[picks[0], 0])
        return RidgeClassifierCV(alphas=np.logspace(-3, 3, 10)).fit(pool[picks], train[picks, 0]).score(unseen, test[:, 0])

    accuracies.append([[accuracy(percent, seed) for percent in request["percents"]] for seed in request["seeds"]])
print(json.dumps(accuracies))
