"""Long work in the background, which a page can watch, leave, come back to and stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from starlette.routing import Route

from llgym.text.words import Words
from llgym.viewer.values import Json, page_words
from llgym.web.calls import Call, Refusal, message_of, route
from llgym.web.shelf import Shelf, Stored, id_of

MOST_RUNNING = 2
_MOST_KEPT = 50


class StoredJob(Stored, kw_only=True):
    """It is removed when its job ends, so one that a new server finds was interrupted."""

    kind: str
    request: Json
    share: float = 0


@dataclass
class Progress:
    """What an analysis calls as it goes. The answer tells it whether to stop."""

    note: Callable[[float], None]
    share: float = 0
    stopping: bool = False

    def __call__(self, share: float) -> bool:
        if not self.stopping:  # winding up jumps to the end, which is not how far it came
            if int(100 * share) != int(100 * self.share):
                self.note(share)
            self.share = share
        return self.stopping


Work = Callable[[Progress], Callable[[Words], Json]]  # it gives a way to word its result


@dataclass
class _Job:
    kind: str
    title: Callable[[str], str]  # of its game or deck, in a language
    progress: Progress
    ended: threading.Event = field(default_factory=threading.Event)
    interrupted: bool = False
    result: Callable[[Words], Json] | None = None
    error: Exception | None = None

    @property
    def running(self) -> bool:
        return not self.ended.is_set()

    def described(self, language: str) -> str:
        own = page_words(language)
        return own["job.running"].format(kind=own[f"job.{self.kind}"], name=self.title(language))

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

    def __init__(self, folder: Path) -> None:
        self._shelf = Shelf(folder / "jobs", StoredJob)
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.Lock()

    def routes(self) -> list[Route]:
        return [
            route("GET", "/jobs/{id}", self.show),
            route("POST", "/jobs/{id}/stop", lambda call: self.stop_work_on(call.path["id"])),
        ]

    def start(self, call: Call, kind: str, work: Work, title: Callable[[str], str]) -> Json:
        """Asked twice for the same, it gives the job that is running."""
        subject, language = call.path["id"], call.words.language
        request = call.json(Json) if call.body else {}

        def note(share: float) -> None:
            self._shelf.save(id_of(subject), StoredJob(kind=kind, request=request, share=share))

        with self._lock:
            running = {name: job for name, job in self._jobs.items() if job.running}
            if subject in running and running[subject].kind == kind:
                return running[subject].shown(call.words)
            if subject in running or len(running) >= MOST_RUNNING:
                in_the_way = [running[subject]] if subject in running else running.values()
                described = call.words.listed(job.described(language) for job in in_the_way)
                raise Refusal(429, "busy", work=described)
            self._jobs.pop(subject, None)
            for old in [name for name in self._jobs if name not in running][:-_MOST_KEPT]:
                del self._jobs[old]
            note(0)
            job = self._jobs[subject] = _Job(kind, title, Progress(note))
            shown = job.shown(call.words)
            threading.Thread(target=self._run, args=(subject, job, work)).start()
        return shown

    def show(self, call: Call) -> Json | None:
        if job := self._jobs.get(call.path["id"]):
            return job.shown(call.words)
        if left := self._shelf.get(id_of(call.path["id"])):
            facts = {"kind": left.kind, "share": left.share, "request": left.request}
            return facts | {"running": False, "interrupted": True}
        return None

    def stop_work_on(self, subject: str) -> None:
        """A job that failed or was interrupted is forgotten."""
        with self._lock:
            if (job := self._jobs.get(subject)) and job.running:
                job.progress.stopping = True
            elif job is None:
                self._shelf.remove(id_of(subject))
            elif job.error:
                del self._jobs[subject]

    def interrupt_all(self) -> None:
        """It waits for their answers so far, since their workers cannot run once Python exits."""
        jobs = list(self._jobs.values())
        for job in jobs:
            job.interrupted = not job.progress.stopping
            job.progress.stopping = True
        for job in jobs:
            job.ended.wait()

    def _run(self, subject: str, job: _Job, work: Work) -> None:
        try:
            job.result = work(job.progress)
        except Exception as error:
            job.error = error
        try:
            if not job.interrupted:
                self._shelf.remove(id_of(subject))
        finally:
            job.ended.set()
