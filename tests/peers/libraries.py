"""Published DBSCANs as functions. Each imports its library only when it is called."""


def sklearn_default(points, eps, min_pts):
    from sklearn.cluster import DBSCAN

    return DBSCAN(eps=eps, min_samples=min_pts).fit(points)


def sklearn_kd_tree(points, eps, min_pts):
    from sklearn.cluster import DBSCAN

    return DBSCAN(eps=eps, min_samples=min_pts, algorithm="kd_tree").fit(points)


def mlpack_dbscan(points, eps, min_pts):
    import mlpack
    import numpy

    return mlpack.dbscan(input_=numpy.array(points), epsilon=eps, min_size=min_pts)["assignments"]


def pypi_dbscan(points, eps, min_pts):
    import dbscan
    import numpy

    from refdbscan.testing import Answer

    labels, core = dbscan.DBSCAN(numpy.array(points), eps=eps, min_samples=min_pts)
    return Answer(labels, core=core)
