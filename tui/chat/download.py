"""The line above the field that offers a missing model, and downloads it in the background."""

from collections.abc import Callable
from functools import partial

from textual.content import Content

from truthdeck.core.models import pull
from truthdeck.core.models.model import Progress
from truthdeck.core.text import byte_size
from truthdeck.tui.chat.model import ModelStatus
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.models.display import download_question, progress_line
from truthdeck.tui.text import BAD, MUTED, WARN, flowed, line, offer, sentence, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.dialogs import Confirm

_GROUP = "download"
_SIZE_TOLERANCE = 1.1


class ModelNotice(Drawn):
    DEFAULT_CSS = "ModelNotice { padding: 0 1; }"

    def __init__(self, key: Callable[[str], str], downloaded: Callable[[], object]) -> None:
        super().__init__()
        self._key = key
        self._downloaded = downloaded
        self._jobs = Jobs(self)
        self._status: ModelStatus | None = None
        self._advise = False
        self._progress: Progress | None = None
        self._error = ""

    @property
    def can_toggle(self) -> bool:
        return bool(self._progress or (self._status and self._status.download))

    def update(self, status: ModelStatus | None, advise: bool) -> None:
        """With `advise`, a user of `tiny` is told what the default model adds."""
        self._status, self._advise = status, advise
        self.show(self._draw)

    def toggle(self, *, unasked: bool = False) -> None:
        """Start the download, or cancel it. A later start resumes it."""
        if self._progress:
            self._jobs.cancel(_GROUP)
            self._set(None)
        elif entry := self._status and self._status.download:

            def planned(plan: pull.Pull) -> None:
                # Where the published file is refused, the maker's weights are several times larger.
                as_offered = plan.download_bytes <= entry.download_bytes * _SIZE_TOLERANCE
                if plan.fits and (as_offered or unasked):
                    self._fetch(plan)
                    return
                self._set(None)
                if not unasked:
                    question = Confirm("Download", download_question(plan))
                    question.open(lambda _: self._fetch(plan))

            self._set(Progress(f"Looking up {entry.name}"))
            failed = partial(self._set, None)
            self._jobs.start(lambda job: pull.plan(entry.name), planned, failed, group=_GROUP)

    def _fetch(self, plan: pull.Pull) -> None:
        def done(_: object) -> None:
            self._status = None
            self._set(None)
            self.notify(f"The model {plan.name} is ready", markup=False)
            self._downloaded()

        self._set(Progress(f"Downloading {plan.name}"))
        self._jobs.start(
            lambda job: pull.carry_out(plan, job.progress(self._set)),
            done,
            partial(self._set, None),
            group=_GROUP,
        )

    def _set(self, progress: Progress | None, error: str = "") -> None:
        self._progress, self._error = progress, error
        self.show(self._draw)

    def _draw(self, width: int) -> Content:
        status, key = self._status, self._key("download")
        if self._progress:
            return progress_line(self._progress, offer(key, "cancels"), width)
        if status is None:
            return text()
        entry = status.download
        if entry and self._error:
            message = line(f"✗ {sentence(self._error)}", BAD)
        elif entry and status.missing:
            message = text(("No model yet; code answers.", MUTED))
        elif status.missing:
            message = line(f"! Code alone answers, because {status.missing}.", WARN)
        elif status.choice.advice and self._advise:
            message = line(f"The model {status.choice.advice}.", MUTED)
        else:
            return text()
        if entry is None:
            return message
        size = byte_size(entry.download_bytes)
        return flowed((message, offer(key, f"downloads {entry.name} ({size})")), width)
