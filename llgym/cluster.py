"""Spreads work over a running Ray cluster."""

import ipaddress
import logging
import os
import socket
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar

from llgym.cards.card import Card
from llgym.cards.catalogue import use_catalogue
from llgym.cards.linker import added_cards, adopt_cards
from llgym.game.records.seals import record_version
from llgym.utils.version import __version__

__all__ = ["Cluster", "ClusterError"]

Common = TypeVar("Common")
Job = TypeVar("Job")
Result = TypeVar("Result")

_CONNECT_SECONDS = 5
_NO_CPU_SECONDS = 300  # in which an autoscaler can start a machine
_POLL_SECONDS = 2.0
_CLIENT = "ray://"
_RETRIES = 5  # of a job whose worker or node dies
_MAX_PENDING = 4096


class ClusterError(RuntimeError):
    """A Ray cluster could not be reached, or could not finish a job."""


class Cluster:
    """A connection to the cluster whose head is at "HOST:PORT", for use in a `with` block.

    "ray://HOST:PORT" goes through Ray Client. "auto" is the cluster that this process has joined,
    or else the one in RAY_ADDRESS, or else this machine's. A connection that the process made
    earlier is used and left open. No cluster is ever started.
    """

    def __init__(self, address: str) -> None:
        try:
            import ray
        except ImportError:
            raise ImportError(
                "a cluster needs Ray: pip install '.[ray]' in llgym's checkout"
            ) from None
        self._ray = ray
        self._address = address
        self._owns_connection = False

    def __enter__(self) -> Self:
        ray, address = self._ray, self._address
        try:
            if ray.is_initialized():
                self._check_joined()
                return self
            name = "a Ray address"
            if address == "auto" and os.environ.get("RAY_ADDRESS"):
                # Ray would read it too, and start a cluster if it said "local".
                name, address = "RAY_ADDRESS", os.environ["RAY_ADDRESS"]
            if address != "auto":
                # Ray itself would keep trying for minutes.
                socket.create_connection(_host_and_port(address, name), _CONNECT_SECONDS).close()
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except ClusterError:
            raise
        except (OSError, RuntimeError) as error:
            raise ClusterError(f"cannot join a Ray cluster at {address}: {error}") from error
        self._owns_connection = True
        return self

    def __exit__(self, *error: object) -> None:
        if self._owns_connection:
            self._ray.shutdown()

    def _check_joined(self) -> None:
        if self._address == "auto":
            return
        joined = self._ray.get_runtime_context().gcs_address
        if self._address != joined and not self._endpoints(self._address) & self._endpoints(joined):
            raise ClusterError(
                f'this process has joined the Ray cluster at {joined}; give that or "auto"'
            )

    def _endpoints(self, address: str) -> set[tuple[str, int]]:
        """The IP addresses and the port. As in Ray, a loopback address stands for this node's."""
        host, port = _host_and_port(address)
        found = (ipaddress.ip_address(each[4][0]) for each in socket.getaddrinfo(host, port))
        here = self._ray.util.get_node_ip_address()
        return {(here if ip.is_loopback else str(ip), port) for ip in found}

    def map(
        self, function: Callable[[Common, Job], Result], common: Common, jobs: Iterable[Job]
    ) -> Iterator[Result]:
        """`function(common, job)` for each job in order, on one CPU each. `common` travels once.

        A job whose worker dies is run again, so it must depend on its arguments alone. The
        cards that this process has added go with it.
        """
        ray = self._ray
        task = ray.remote(num_cpus=1, max_retries=_RETRIES)(_run_job)
        version, cards, stored = _version(), ray.put(added_cards()), ray.put(common)
        pending: deque[Any] = deque()
        try:
            for job in jobs:
                pending.append(task.remote(version, cards, function, stored, job))
                if len(pending) == _MAX_PENDING:
                    yield self._next_result(pending)
            while pending:
                yield self._next_result(pending)
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ClusterError(f"a Ray worker failed: {cause}") from error
        finally:
            for unwanted in pending if ray.is_initialized() else ():
                ray.cancel(unwanted)

    def _next_result(self, pending: deque[Any]) -> Any:
        """Waiting jobs are what makes an autoscaler add nodes, so an empty cluster gets a while."""
        ray, deadline = self._ray, None
        while not ray.wait([pending[0]], timeout=_POLL_SECONDS)[0]:
            if ray.cluster_resources().get("CPU", 0) >= 1:
                deadline = None
            elif deadline is None:
                deadline = time.monotonic() + _NO_CPU_SECONDS
                waiting = f"waiting up to {_NO_CPU_SECONDS} seconds for a node that has some"
                print(f"llgym: the Ray cluster has no CPUs; {waiting}", file=sys.stderr)
            elif time.monotonic() > deadline:
                raise ClusterError("the Ray cluster has no CPUs: add a node with `ray start`")
        return ray.get(pending.popleft())


def _host_and_port(address: str, name: str = "a Ray address") -> tuple[str, int]:
    host, _, port = address.removeprefix(_CLIENT).rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) >= 2**16:
        raise ValueError(f'{name} is HOST:PORT, {_CLIENT}HOST:PORT or "auto", not {address!r}')
    return host.strip("[]"), int(port)


def _version() -> str:
    return f"llgym {__version__} with cards {record_version()}"


def _run_job(
    version: str, cards: list[Card], function: Callable[[Any, Any], Any], common: Any, job: Any
) -> Any:
    if cards != added_cards():
        use_catalogue(None)
        adopt_cards(cards)
    if version != _version():
        raise ClusterError(f"{socket.gethostname()} has {_version()}, but the driver has {version}")
    return function(common, job)
