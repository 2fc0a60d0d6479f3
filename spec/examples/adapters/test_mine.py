from mine import right

from refdbscan.testing import conformance_tests

test_dbscan = conformance_tests(right)
