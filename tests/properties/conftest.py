"""The suite is seeded. For a longer run on new examples: ARGS=--hypothesis-profile=thorough."""

from hypothesis import HealthCheck, settings

# Nothing here is about speed, so a busy machine must not fail it.
patient = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile(
    "seeded", patient, derandomize=True, max_examples=60, stateful_step_count=30
)
settings.register_profile("thorough", patient, derandomize=False, max_examples=1_000)
settings.load_profile("seeded")
