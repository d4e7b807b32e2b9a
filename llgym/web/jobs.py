"""Long work in the background, which a page can watch, leave, come back to and stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from starlette.routing import Route

from llgym.text.words import Words
from llgym.viewer.values import Json
from llgym.web.calls import Call, Refusal, message_of, route

MOST_RUNNING = 2
_MOST_KEPT = 50


@dataclass
class Progress:
    """What an analysis calls as it goes. The answer tells it whether to stop."""

    share: float = 0
    stopping: bool = False

    def __call__(self, share: float) -> bool:
        self.share = share
        return self.stopping


Work = Callable[[Progress], Callable[[Words], Json]]  # it gives a way to word its result


@dataclass
class _Job:
    kind: str
    progress: Progress = field(default_factory=Progress)
    result: Callable[[Words], Json] | None = None
    error: Exception | None = None

    @property
    def running(self) -> bool:
        return self.result is None and self.error is None

    def run(self, work: Work) -> None:
        try:
            self.result = work(self.progress)
        except Exception as error:
            self.error = error

    def shown(self, words: Words) -> Json:
        return {
            "kind": self.kind,
            "running": self.running,
            "share": self.progress.share,
            "stopping": self.progress.stopping,
            "result": self.result and self.result(words),
            "error": self.error and message_of(self.error, words.language),
        }


class Jobs:
    """Each game or deck is the subject of one job at a time, and keeps its latest."""

    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.Lock()

    def routes(self) -> list[Route]:
        return [route("GET", "/jobs/{id}", self.show), route("POST", "/jobs/{id}/stop", self.stop)]

    def start(self, subject: str, kind: str, work: Work, words: Words) -> Json:
        """Asked twice for the same, it gives the job that is running."""
        with self._lock:
            running = {name: job for name, job in self._jobs.items() if job.running}
            if subject in running and running[subject].kind == kind:
                return running[subject].shown(words)
            if subject in running or len(running) >= MOST_RUNNING:
                raise Refusal(429, "busy")
            self._jobs.pop(subject, None)
            for old in [name for name in self._jobs if name not in running][:-_MOST_KEPT]:
                del self._jobs[old]
            job = self._jobs[subject] = _Job(kind)
            shown = job.shown(words)
            threading.Thread(target=job.run, args=(work,), name=f"llgym {kind}").start()
        return shown

    def show(self, call: Call) -> Json | None:
        job = self._jobs.get(call.path["id"])
        return job.shown(call.words) if job else None

    def stop(self, call: Call) -> None:
        self.stop_work_on(call.path["id"])

    def stop_work_on(self, subject: str) -> None:
        if (job := self._jobs.get(subject)) and job.running:
            job.progress.stopping = True

    def stop_all(self) -> None:
        for subject in list(self._jobs):
            self.stop_work_on(subject)
