"""Which model the chat uses, and whether it has passed the gate."""

from dataclasses import dataclass

from truthdeck.core.models import catalogue


@dataclass(frozen=True)
class Choice:
    spec: str
    """For `open_model`, unless it is `none`."""
    active: bool
    """False for a model that is only being tried."""
    gated: bool = False
    """Whether it has passed the gate for planning, as it and the prompts are now."""
    wording_gated: bool = False
    model_words: bool = True
    """False when it was measured and failed for wording, so that the tool words its answers."""
    standing: str = "ungated: not measured"

    @property
    def name(self) -> str:
        return catalogue.short_name(self.spec)

    @property
    def has_model(self) -> bool:
        return self.spec != catalogue.NO_MODEL


def choose(spec: str | None = None) -> Choice:
    """The model that `spec` names, or the active one."""
    chosen = catalogue.canonical(spec or catalogue.DEFAULT)
    return Choice(chosen, active=chosen == catalogue.DEFAULT)
