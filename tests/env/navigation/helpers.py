import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra


def random_grids(count, seed=0):
    """Walls, and two different floor cells."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        rows, columns = rng.integers(2, 16, 2)
        walls = rng.random((rows, columns)) < rng.uniform(0.1, 0.4)
        ys, xs = np.unravel_index(rng.choice(walls.size, 2, replace=False), walls.shape)
        walls[ys, xs] = False
        start, goal = zip(xs.tolist(), ys.tolist(), strict=True)
        yield walls, start, goal


def scipy_steps(walls, start):
    """The length of the shortest way to each cell, or -1."""
    ids = np.arange(walls.size).reshape(walls.shape)
    pairs = np.hstack([[ids[:, :-1].ravel(), ids[:, 1:].ravel()], [ids[:-1].ravel(), ids[1:].ravel()]])
    pairs = pairs[:, ~walls.ravel()[pairs].any(axis=0)].astype(np.int32)
    graph = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(walls.size, walls.size))
    steps = dijkstra(graph, directed=False, indices=ids[start[1], start[0]]).reshape(walls.shape)
    return np.where(np.isinf(steps), -1, steps).astype(int)
