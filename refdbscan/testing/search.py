"""Hypothesis as a source of cases. The audit asks them and shrinks them itself."""

from contextlib import suppress
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings
from hypothesis.errors import Unsatisfiable

from refdbscan.testing import strategies
from refdbscan.testing.cases import Case
from refdbscan.testing.scope import Scope


def search(scope: Scope, start: int, count: int) -> list[Case]:
    """About `count` cases. They do not depend on the caller's profile, and no file is left."""
    found: list[Case] = []

    @seed(start)
    @settings(
        settings.get_profile("default"),
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategies.cases(**scope.options()))
    def collect(case: Case) -> None:
        found.append(case)

    home = configuration.storage_directory(intent_to_write=False)
    with TemporaryDirectory() as scratch, suppress(Unsatisfiable):
        configuration.set_hypothesis_home_dir(scratch)  # it writes caches even with no database
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(str(getattr(home, "path", home)))
    return list(dict.fromkeys(found))
