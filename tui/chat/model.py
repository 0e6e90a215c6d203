"""The chat's model: which one it is, and its process, which starts on first use."""

import threading
from contextlib import suppress
from dataclasses import dataclass

from truthdeck.core.chat import prompts
from truthdeck.core.evaluation.active import Choice, choose
from truthdeck.core.models import catalogue
from truthdeck.core.models.cached import CachedModel
from truthdeck.core.models.load import has_runtime, missing, open_model
from truthdeck.core.models.model import Model, ModelError, OnProgress, Progress


@dataclass(frozen=True)
class ModelStatus:
    choice: Choice
    missing: str | None
    """Why the model cannot run."""
    download: catalogue.Entry | None
    """The model to offer: the chosen one if it is missing, or the default to a user of `tiny`."""


class ChatModel:
    """`status`, `open` and `warm` can be slow, so call them in a job."""

    def __init__(self, spec: str | None) -> None:
        self.spec = spec
        """The model that the user asked for, or None for the active one."""
        self._model: Model | None = None
        self._opened: str | None = None
        self._lock = threading.Lock()
        self._caller = threading.local()

    def status(self) -> ModelStatus:
        """Never cached, because a model can be pulled or promoted from another terminal."""
        choice = choose(self.spec)
        cause = missing(choice.spec)
        name = catalogue.DEFAULT if choice.advice and not cause else choice.spec
        wanted = has_runtime() and name not in catalogue.downloaded()
        return ModelStatus(choice, cause, catalogue.CATALOGUE.get(name) if wanted else None)

    def open(self, on_progress: OnProgress) -> tuple[Model | None, Choice]:
        """The model, if it can run. `on_progress` gets the progress of this thread's requests."""
        self._caller.on_progress = on_progress
        with self._lock:
            status = self.status()
            wanted = status.choice.spec if status.choice.has_model and not status.missing else None
            if wanted is None or wanted != self._opened:
                self.close()
                self._model = open_model(wanted, self._report, cached=True) if wanted else None
                self._opened = wanted
            return self._model, status.choice

    def warm(self, on_progress: OnProgress) -> None:
        """Load a model file, and have it read the fixed start of its most common prompt."""
        with suppress(ModelError):  # A question that needs the model reports the failure.
            model, _ = self.open(on_progress)
            if isinstance(model, CachedModel) and model.uncached.traits.capable:
                model.uncached.weigh(prompts.meaning([], ""), ["yes", prompts.NONE])

    def cancel(self) -> None:
        if self._model:
            self._model.cancel()

    def close(self) -> None:
        """End the model's process. The next request starts it again."""
        model, self._opened = self._model, None
        if model:
            model.close()

    def _report(self, progress: Progress) -> None:
        self._caller.on_progress(progress)
