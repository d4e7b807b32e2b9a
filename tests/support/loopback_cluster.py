"""A real two-node Ray cluster that contacts nothing but this machine's loopback address."""

import contextlib
import importlib.util
import tempfile
from pathlib import Path

import pytest

from llgym.utils.paths import cache_folder

LOOPBACK = "127.0.0.1"
REPOSITORY = Path(__file__).parents[2]


@contextlib.contextmanager
def loopback_cluster():
    """Yields a `ray.cluster_utils.Cluster` with a CPU on each node, and always stops it."""
    if importlib.util.find_spec("ray") is None:
        pytest.skip("needs Ray")
    # A socket's path must be short, which pytest's own folders are not.
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # Without this file, the head asks three clouds' metadata services where it runs.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        for name, value in {
            "LLGYM_CACHE_DIR": str(cache_folder()),
            "HOME": home,
            "PYTHONPATH": str(REPOSITORY),
            "RAY_ADDRESS": "",
            "RAY_TMPDIR": home,
            # Or Ray finds the machine's own address, by routing to a public resolver.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            # The head reports even that statistics are off. This is no URL, so it cannot.
            "RAY_USAGE_STATS_REPORT_URL": "off",
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
            "no_proxy": "*",
        }.items():
            patch.setenv(name, value)
        import ray
        from ray.cluster_utils import Cluster

        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported too early"
        cluster = Cluster()
        try:
            # A node that finds a TPU would ask a metadata service about it.
            node = {"num_cpus": 1, "resources": {"TPU": 0}, "node_ip_address": LOOPBACK}
            # A lost node is noticed in two seconds, not in fifteen.
            checks = {"health_check_period_ms": 400}
            cluster.add_node(
                **node, include_dashboard=False, no_monitor=True, _system_config=checks
            )
            cluster.add_node(**node)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
