"""The Python side of peers.ts. Reads a job from standard input, and prints its best time, its answer and its memory.

Each job gives the ways to do it, of which the quickest counts, and how to read the answer from a way's result.
"""

import json
import re
import sys
import time

import numpy as np
from scipy.cluster.hierarchy import fcluster
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

request = json.load(sys.stdin)
budget, labeled, classes = request["budget"], request["labeled"], np.array(request["classes"])
if request["job"] == "convolution":
    from sktime.transformations.panel.rocket import MiniRocket
else:
    import fastcluster
    import igraph
if request["job"] == "warping":
    from tslearn.neighbors import KNeighborsTimeSeriesClassifier


def peak_bytes():
    # Not getrusage, whose peak starts at that of the parent process.
    with open("/proc/self/status") as status:
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])


before = peak_bytes()
X = np.fromfile(request["file"]).reshape(request["count"], -1)
single = X.astype(np.float32)


def either_type(work):
    return [lambda: work(single), lambda: work(X)]


def listed(result):
    return np.ravel(result).tolist()


def ward():
    def picks(tree):
        clusters = fcluster(tree, budget, "maxclust")
        for cluster in np.unique(clusters):
            members = np.flatnonzero(clusters == cluster)
            gaps = ((X[members] - X[members].mean(axis=0)) ** 2).sum(axis=1)
            yield int(members[np.flatnonzero(gaps <= gaps.min() * (1 + 1e-9))[0]])

    # Only the tree is timed.
    return [lambda: fastcluster.linkage(X, "ward"), lambda: fastcluster.linkage_vector(X, "ward")], lambda tree: list(picks(tree))


def kmeans():
    ways = [lambda way=way: KMeans(budget, n_init=1, random_state=0, algorithm=way).fit(single) for way in ("lloyd", "elkan")]
    return ways, lambda fitted: listed(fitted.labels_)


def mixture():
    floor = 0.01 * X.var(axis=0).mean()
    return [lambda: GaussianMixture(budget, covariance_type="diag", reg_covar=floor, random_state=0).fit(single)], lambda fitted: [float(fitted.lower_bound_)]


def neighbours(values):
    return NearestNeighbors(n_neighbors=15, algorithm="brute", n_jobs=-1).fit(values).kneighbors(return_distance=False)


def graph():
    return either_type(neighbours), listed


def spreading():
    names, codes = np.unique(classes, return_inverse=True)
    known = np.full(len(X), -1)
    known[labeled] = codes
    return either_type(lambda values: LabelSpreading("knn", n_neighbors=15, alpha=0.5, n_jobs=-1).fit(values, known)), lambda fitted: listed(names[fitted.transduction_])


def svm():
    return [lambda: SVC(C=10, gamma=1 / X.var(axis=0).sum()).fit(X[labeled], classes).predict(X)], listed


def nearest():
    return either_type(lambda values: KNeighborsClassifier(1, algorithm="brute", n_jobs=-1).fit(values[labeled], classes).predict(values)), listed


def convolution():
    rocket = MiniRocket(num_kernels=request["features"], random_state=0, n_jobs=-1).fit(single[:1000, None])
    rocket.transform(single[:9, None])
    return [lambda: rocket.transform(single[:, None])], lambda features: [features.shape[1]]


def warping():
    window = {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": round(0.1 * X.shape[1])}
    fitted = [KNeighborsTimeSeriesClassifier(1, metric="dtw", metric_params=window, n_jobs=jobs).fit(X[labeled], classes) for jobs in (None, -1)]
    for model in fitted:
        model.predict(X[:4])
    return [lambda model=model: model.predict(X) for model in fitted], listed


def betweenness():
    def scores():
        near = neighbours(single)
        links = np.column_stack([np.repeat(np.arange(len(X)), 15), near.ravel()])
        return igraph.Graph(len(X), links).simplify().betweenness()

    return [scores], lambda result: listed(np.argsort(result)[::-1][:budget])


def timed(way):
    start = time.perf_counter()
    result = way()
    return time.perf_counter() - start, result


ways, answer_of = globals()[request["job"]]()
first_runs = [timed(way) for way in ways]
seconds, way = min(((run[0], at) for at, run in enumerate(first_runs)))
# A long run is not held back by warming up, and is not repeated.
again = [timed(ways[way])[0] for _ in range(2 if seconds < 3 else 0)]
print(json.dumps({"seconds": min([seconds, *again]), "answer": answer_of(first_runs[way][1]), "bytes": peak_bytes() - before}))
