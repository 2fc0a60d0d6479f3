"""Hypothesis profiles: `quick` by default, and `--hypothesis-profile=deep` for a long search."""

from hypothesis import HealthCheck, Phase, settings

COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **COMMON)
settings.register_profile("deep", max_examples=5_000, derandomize=False, **COMMON)
settings.register_profile("mutation", settings.get_profile("quick"), phases=[Phase.generate])
settings.load_profile("quick")
