"""Benchmarks. `./dev bench` runs them; docs/performance.md has the method and the figures."""

import os

# Or NannyML and Evidently would report their use to their makers.
os.environ.update(NML_DISABLE_USAGE_LOGGING="1", DO_NOT_TRACK="1", EVIDENTLY_DISABLE_TELEMETRY="1")
