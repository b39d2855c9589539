"""Real and synthetic data sets on which the default prior is judged. Labels are None where none are known."""

import numpy as np
from sklearn import datasets as bundled
from sklearn.decomposition import PCA

from dpmath import datasets


def mixture(sizes, d, separation, seed, *, stretch=2.0, tails=None):
    """Clusters of random shape and orientation, with centres at least `separation` apart.

    Standard deviations along a cluster's axes lie between 1 / `stretch` and 1. With `tails`, the clusters
    are Student's t with that many degrees of freedom.
    """
    rng = np.random.default_rng(seed)
    centres, spread = [], 0.5 * separation / np.sqrt(d)
    while len(centres) < len(sizes):
        candidate = rng.normal(0, spread, d)
        spread *= 1.01
        if all(np.linalg.norm(candidate - centre) >= separation for centre in centres):
            centres.append(candidate)
    clusters = []
    for size, centre in zip(sizes, centres, strict=True):
        noise = rng.normal(size=(size, d)) * stretch ** rng.uniform(-1, 0, d)
        if tails:
            noise /= np.sqrt(rng.chisquare(tails, (size, 1)) / tails)
        clusters.append(centre + noise @ np.linalg.qr(rng.normal(size=(d, d))).Q)
    order = rng.permutation(sum(sizes))
    return np.vstack(clusters)[order], np.repeat(np.arange(len(sizes)), sizes)[order]


def _digits(components, classes):
    X, y = bundled.load_digits(n_class=classes, return_X_y=True)
    return PCA(components, svd_solver="full").fit_transform(X), y


def _penguins():
    frame = datasets.penguins()
    return frame.filter(regex="_mm$|_g$").to_numpy(float), frame["species"].to_numpy()


def _diabetes():
    X = bundled.load_diabetes(scaled=False).data
    return X[:, [0, 2, 3, 4, 6, 8, 9]], None


#: The sets that the prior's constants were chosen on.
TUNING = {
    "galaxies": lambda: (datasets.galaxies().to_numpy()[:, None], None),
    "Old Faithful": lambda: (datasets.old_faithful().to_numpy(float), None),
    "iris": lambda: bundled.load_iris(return_X_y=True),
    "penguins": _penguins,
    "wine": lambda: bundled.load_wine(return_X_y=True),
    "breast cancer": lambda: bundled.load_breast_cancer(return_X_y=True),
    "three overlapping": lambda: mixture([200, 150, 100], 1, 3.0, seed=1),
    "five Gaussians": lambda: datasets.five_gaussians(500, 2, rng=0),
    "a dozen": lambda: mixture([60] * 12, 2, 8.0, seed=2),
    "long and thin": lambda: mixture([300, 150, 100, 50], 3, 3.0, seed=3, stretch=8),
    "one Gaussian": lambda: mixture([400], 5, 1.0, seed=4, stretch=5),
    "five Gaussians, 8 noise columns": lambda: datasets.five_gaussians(600, 10, rng=0),
    "four in 30 dimensions": lambda: mixture([150] * 4, 30, 6.0, seed=5),
}

#: Sets that served only to check that choice for harm.
FRESH = {
    "diabetes": _diabetes,
    "digits, 10 components": lambda: _digits(10, 10),
    "digits 0 to 4, 20 components": lambda: _digits(20, 5),
    "narrow and wide": lambda: mixture([300, 200, 100, 100], 1, 3.0, seed=11, stretch=6),
    "unequal sizes": lambda: mixture([800, 200, 50, 20], 2, 5.0, seed=12),
    "two moons": lambda: bundled.make_moons(500, noise=0.08, random_state=13),
    "heavy tails": lambda: mixture([200] * 4, 4, 7.0, seed=14, tails=4),
    "a dozen in 6 dimensions": lambda: mixture([50] * 12, 6, 7.0, seed=15),
    "six overlapping": lambda: mixture([250] * 6, 8, 3.0, seed=16, stretch=3),
    "three small": lambda: mixture([30] * 3, 12, 7.0, seed=17),
    "five in 25 dimensions": lambda: mixture([400, 300, 200, 100, 100], 25, 5.0, seed=18, stretch=4),
}
