import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the suite runs in several processes already

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
