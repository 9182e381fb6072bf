"""Writes answers.json: generated inputs, and what SciPy, scikit-learn, networkx and tslearn make of them.

Run it with the environment of bench/environment.yml. It shares no code with the product.
"""

import json
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, squareform
from scipy.stats import friedmanchisquare, rankdata, studentized_range, zscore
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.semi_supervised import LabelPropagation, LabelSpreading
from sklearn.svm import SVC
from tslearn.metrics import cdist_dtw

rng = np.random.default_rng(7)


def walks(count, length):
    return rng.normal(size=(count, length)).cumsum(axis=1)


def inputs():
    yield "random walks", walks(130, 21).round(3)
    yield "white noise", rng.normal(size=(70, 40)).round(3)
    yield "hundredths of a pascal on a barometer", (101325 + 0.01 * walks(80, 12)).round(6)
    stations = rng.choice([84000.0, 101325.0], size=(80, 1))
    yield "barometers at two heights", (stations + 0.01 * walks(80, 9)).round(6)
    wild = walks(60, 5).round(3)
    wild[17, 2] = 9.97e36
    yield "one fill value left in", wild


def central_members(X, clusters):
    picks = []
    for cluster in np.unique(clusters):
        members = np.flatnonzero(clusters == cluster)
        local = X[members] - X[members[0]]
        gaps = ((local - local.mean(axis=0)) ** 2).sum(axis=1)
        picks.append(int(members[np.flatnonzero(gaps <= gaps.min() * (1 + 1e-9))[0]]))
    return sorted(picks)


def nearest_class(X, rows, classes, queries):
    # The tree measures differences; scikit-learn's brute force expands the square, and loses a small signal.
    return KNeighborsClassifier(1, algorithm="ball_tree").fit(X[rows], classes).predict(queries)


def self_training(X, labeled, classes, step):
    """The selection paper's algorithm as printed: refit, and add the most confident."""
    class_of = np.full(len(X), -1)
    class_of[labeled] = classes
    while (class_of < 0).any():
        known, rest = np.flatnonzero(class_of >= 0), np.flatnonzero(class_of < 0)
        gaps = cdist(X[rest], X[known])
        sure = np.argsort(gaps.min(axis=1), kind="stable")[:step]
        class_of[rest[sure]] = class_of[known[gaps[sure].argmin(axis=1)]]
    return class_of


def answers(name, everything):
    X, unseen = everything[:-10], everything[-10:]
    tree = linkage(X, "ward")
    cuts = {k: fcluster(tree, k, "maxclust") for k in (2, 7, 25)}
    labeled = np.arange(0, len(X), 6)
    classes = np.arange(len(labeled)) % 3
    grown = {step: self_training(X, labeled, classes, step) for step in (1, 4)}
    case = {
        "name": name,
        "pool": X,
        "unseen": unseen,
        "wardHeights": tree[::-1, 2],
        "wardClusters": cuts,
        "wardPicks": {k: central_members(X, clusters) for k, clusters in cuts.items()},
        "labeled": labeled,
        "classes": classes,
        "nearestClass": nearest_class(X, labeled, classes, everything),
        "selfTraining": {step: nearest_class(X, np.arange(len(X)), c, everything) for step, c in grown.items()},
    }
    if np.abs(X).max() < 1e6:
        Z = zscore(X, axis=1)
        case["shapePicks"] = central_members(Z, fcluster(linkage(Z, "ward"), 7, "maxclust"))
        case["lloyd"] = KMeans(len(labeled), init=X[labeled], n_init=1, tol=0).fit(X).labels_ if np.ptp(X) < 1e3 else None
    return case


def links(D, kind, k):
    nearest = kneighbors_graph(D, k, metric="precomputed").toarray() > 0
    reach = np.sort(D, axis=1)[:, k]
    others = ~np.eye(len(D), dtype=bool)
    linked = {"mutual": nearest & nearest.T, "knn": nearest | nearest.T, "epsilon": others & (D <= np.median(reach)), "full": others}
    return linked[kind], reach.mean() / 3


def graph_answers(D, to_unseen, labeled, classes, kind, weighted, k=6, alpha=0.7):
    linked, sigma = links(D, kind, k)
    W = linked * (np.exp(-(D**2) / (2 * sigma**2)) if weighted else 1.0)
    graph = nx.from_numpy_array(W)
    nx.set_edge_attributes(graph, {edge: D[edge] for edge in graph.edges}, "length")
    Y = np.zeros((len(D), classes.max() + 1))
    Y[labeled, classes] = 1
    reached = np.array(sorted(set().union(*(nx.node_connected_component(graph, row) for row in labeled))))
    free = np.setdiff1d(reached, labeled)
    degree = W.sum(axis=1)
    harmonic = Y.copy()
    walk = W[free] / degree[free, None]
    harmonic[free] = np.linalg.solve(np.eye(len(free)) - walk[:, free], walk @ Y)
    scale = np.divide(1, np.sqrt(degree), where=degree > 0, out=np.zeros(len(D)))
    spread = np.linalg.solve(np.eye(len(D)) - alpha * scale[:, None] * W * scale, Y)
    votes = np.exp(-(to_unseen**2 - (to_unseen**2).min(axis=1, keepdims=True)) / (2 * sigma**2))

    def model(F):
        unreached = np.setdiff1d(np.arange(len(D)), reached)
        F[unreached] = Y[labeled[D[np.ix_(unreached, labeled)].argmin(axis=1)]]
        F = F / F.sum(axis=1, keepdims=True)
        unseen = votes @ F / votes.sum(axis=1, keepdims=True)
        F[labeled] = Y[labeled]
        return {"classes": np.vstack([F, unseen]).argmax(axis=1), "unseenShares": unseen.max(axis=1).round(7)}

    pagerank = np.array(list(nx.pagerank(graph, tol=1e-14, max_iter=10000).values()))
    return {
        "settings": {"graph": kind, "k": k, "weighted": "yes" if weighted else "no"},
        "degree": [float(f"{value:.8g}") for _, value in graph.degree(weight="weight")],
        "pagerank": pagerank.round(10),
        "betweenness": np.round(list(nx.betweenness_centrality(graph, normalized=False, weight="length" if weighted else None).values()), 6),
        "gfhf": model(harmonic),
        "llgc": model(spread),
    }


def farthest_first(D, first, count):
    picks = [int(first)]
    while len(picks) < count:
        picks.append(int(D[:, picks].min(axis=1).argmax()))
    return picks


def alternating_medoids(D, medoids):
    while True:
        clusters = D[:, medoids].argmin(axis=1)
        moved = medoids.copy()
        for cluster, medoid in enumerate(medoids):
            members = np.flatnonzero(clusters == cluster)
            totals = D[np.ix_(members, members)].sum(axis=1)
            if totals.min() < D[medoid, members].sum() * (1 - 1e-9):
                moved[cluster] = members[totals.argmin()]
        if (moved == medoids).all():
            return medoids
        medoids = moved


def swapped_medoids(D, medoids):
    """Eager PAM with no shortcut: each row in turn takes the place of the medoid that lowers the cost most."""
    cost = lambda rows: D[:, rows].min(axis=1).sum()
    while True:
        before = list(medoids)
        for row in range(len(D)):
            trials = [medoids[:i] + [row] + medoids[i + 1 :] for i in range(len(medoids))]
            best = min(trials, key=cost)
            if row not in medoids and cost(best) < cost(medoids) * (1 - 1e-12):
                medoids = best
        if medoids == before:
            return medoids


def density_peaks(D):
    density = (D <= np.quantile(squareform(D, checks=False), 0.02, method="nearest")).sum(axis=1) - 1
    order = np.argsort(-density, kind="stable")
    separation = np.empty(len(D))
    for place, row in enumerate(order):
        separation[row] = D[row, order[:place]].min() if place else D[row].max()
    return {"density": density, "separation": separation.round(8)}


def distance_answers(name, everything, distance, measure):
    """The methods that need only distances."""
    X, unseen = everything[:-10], everything[-10:]
    D, to_unseen = measure(X, X), measure(unseen, X)
    labeled = np.arange(0, len(X), 9)
    classes = np.arange(len(labeled)) % 3
    graphs = [("mutual", True), ("mutual", False), ("knn", True), ("epsilon", False), ("full", True)]
    return {
        "name": name,
        "distance": distance,
        "pool": X.transpose(0, 2, 1),
        "unseen": unseen.transpose(0, 2, 1),
        "fromFirst": D[0],
        "labeled": labeled,
        "classes": classes,
        "nearestClass": classes[np.vstack([D, to_unseen])[:, labeled].argmin(axis=1)],
        "farthestFirst": farthest_first(D, measure(X.mean(axis=0, keepdims=True), X).argmin(), 30),
        "alternate": alternating_medoids(D, labeled),
        "swap": swapped_medoids(D, labeled.tolist()),
        "densityPeaks": density_peaks(D),
        "graphs": [graph_answers(D, to_unseen, labeled, classes, *graph) for graph in (graphs if "warp" not in distance["settings"] else graphs[:1])],
    }


def distance_cases():
    series = lambda count, length, channels: rng.normal(size=(count, length, channels)).cumsum(axis=1).round(3)
    euclidean = lambda A, B: cdist(A.reshape(len(A), -1), B.reshape(len(B), -1))
    dtw = lambda radius: lambda A, B: cdist_dtw(A, B, global_constraint="sakoe_chiba", sakoe_chiba_radius=radius)
    yield distance_answers("Euclidean", series(85, 10, 1), {"id": "euclidean", "settings": {}}, euclidean)
    yield distance_answers("DTW", series(71, 40, 1), {"id": "dtw", "settings": {"warp": 20}}, dtw(8))
    yield distance_answers("DTW on two channels and a large offset", (101325 + series(55, 12, 2) / 100).round(5), {"id": "dtw", "settings": {"warp": 25}}, dtw(3))


def scikit_learn_answers():
    """A mixture whose components overlap, and scikit-learn's own graph models on the full graph."""
    X = np.vstack([rng.normal(centre, spread, size=(40, 3)) for centre, spread in ((0, 1), (1, 0.4), (3, 1.5))]).round(3)
    start = np.digitize(X.sum(axis=1), [1, 6])
    floor = 0.01 * X.var(axis=0).mean()
    groups = [X[start == cluster] for cluster in range(3)]
    mixture = GaussianMixture(
        3,
        covariance_type="diag",
        reg_covar=floor,
        weights_init=[len(group) / len(X) for group in groups],
        means_init=[group.mean(axis=0) for group in groups],
        precisions_init=[1 / (group.var(axis=0) + floor) for group in groups],
    ).fit(X)
    y = np.where(np.arange(len(X)) % 10 == 0, np.arange(len(X)) // 40, -1)
    kernel = {"gamma": 1 / (2 * 0.8**2), "max_iter": 100000, "tol": 1e-12}
    shares = lambda model: model.fit(X, y).label_distributions_.max(axis=1).round(7)
    return {
        "pool": X,
        "start": start,
        "logLikelihood": mixture.lower_bound_,
        "clusters": mixture.predict(X),
        "classOf": y,
        "gfhf": shares(LabelPropagation(**kernel)),
        "llgc": shares(LabelSpreading(alpha=0.7, **kernel)),
    }


def friedman_answers():
    for blocks, methods in ((17, 10), (5, 3), (19, 4)):
        scores = (rng.normal(size=(blocks, methods)) + np.linspace(0, 1, methods)).round(1)
        statistic, p = friedmanchisquare(*scores.T)
        difference = studentized_range.ppf(0.95, methods, np.inf) * np.sqrt(methods * (methods + 1) / (12 * blocks))
        yield {"scores": scores, "statistic": statistic, "p": p, "meanRanks": rankdata(-scores, axis=1).mean(axis=0), "criticalDifference": difference}


def svm_answers():
    X = np.vstack([rng.normal(centre, 1, size=(count, 6)) for centre, count in ((0, 45), (0.9, 25), (-0.9, 12), (2, 8))]).round(3)
    y = np.repeat(range(4), (45, 25, 12, 8))
    unseen = rng.normal(0.4, 1.3, size=(15, 6)).round(3)
    for settings in ({"kernel": "rbf", "c": 10, "gamma": 0.2}, {"kernel": "linear", "c": 0.5}, {"kernel": "rbf", "c": 0.3, "gamma": 0.05, "weights": "balanced"}):
        svc = SVC(C=settings["c"], kernel=settings["kernel"], gamma=settings.get("gamma", 1), class_weight=settings.get("weights"), tol=1e-9, decision_function_shape="ovo")
        decisions = svc.fit(X, y).decision_function(unseen).T.round(6)
        yield {"settings": settings, "pool": X, "classOf": y, "unseen": unseen, "decisions": decisions, "classes": svc.predict(unseen)}


def low_rank_transform(X, classes, passes, steps, delta=0.01, eta=0.02, epsilon=0.1):
    """Algorithms 2 to 4 with NumPy's SVD, and items as columns as in the paper."""

    def subgradient(A):
        U, s, Vt = np.linalg.svd(A, full_matrices=False)
        return U[:, s > delta] @ Vt[s > delta]

    parts = [X[:, classes == c] for c in np.unique(classes)]
    P = np.eye(len(X))
    for _ in range(passes):
        tangent = subgradient(P @ X) @ X.T
        objective = lambda Q: sum(np.linalg.norm(Q @ part, "nuc") for part in parts) - np.trace(tangent @ Q.T)
        for _ in range(steps):
            before, P = P, P - eta * (sum(subgradient(P @ part) @ part.T for part in parts) - tangent)
            if abs(objective(P) - objective(before)) <= epsilon:
                break
        P = P / np.linalg.norm(P, 2)
    return P


def low_rank_answers():
    """Three rounds, each learning P on what the earlier ones left."""
    classes = np.arange(30) % 2
    X = (rng.normal(size=(40, 12)) + np.outer(np.arange(40) % 2, np.linspace(0, 2, 12))).round(3)
    P = np.eye(12)
    for count in (6, 16, 30):
        P = low_rank_transform(P @ X[:count].T, classes[:count], passes=2, steps=8) @ P
    svc = SVC(C=5, gamma=0.3, tol=1e-9).fit(X[:30] @ P.T, classes)
    pca = PCA(0.9).fit(X)
    return {"pool": X, "transform": P.round(9), "margins": np.abs(svc.decision_function(X @ P.T)).round(6), "principal": np.abs(pca.transform(X)).round(7)}


everything = {
    "precision": [answers(name, X) for name, X in inputs()],
    "distances": list(distance_cases()),
    "scikitLearn": scikit_learn_answers(),
    "friedman": list(friedman_answers()),
    "svm": list(svm_answers()),
    "lowRank": low_rank_answers(),
}
text = json.dumps(everything, default=lambda value: value.tolist(), separators=(",", ":"))
Path(__file__).with_name("answers.json").write_text(text + "\n")
