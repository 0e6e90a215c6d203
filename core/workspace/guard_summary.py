"""Whether an agent in this project is guarded, and if not, what is missing.

Guarded needs hooks that are installed and have run lately. Settings alone guard nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from truthdeck.core.activity.activity_reader import Activity
from truthdeck.core.agent_config.installed_hooks import InstalledHooks
from truthdeck.core.board.guard_status import Guard, is_recent
from truthdeck.core.board.labels import Sign, ago
from truthdeck.core.board.state import Board
from truthdeck.core.settings import Settings
from truthdeck.core.text import one_line

_INSTALL = "Run `truthdeck setup --hooks`."
_BY_HAND = "Enable its plugin, and set `tier0_gate: block` in that store's config.yaml."
_START = "Start an agent session here. If one has run, `truthdeck doctor` finds the cause."


@dataclass(frozen=True)
class Gap:
    """One thing that is missing."""

    brief: str
    """Two or three words, with no text of the user's."""
    text: str
    remedy: str

    @property
    def needs_setup(self) -> bool:
        return self.remedy == _INSTALL


@dataclass(frozen=True)
class Protection:
    gaps: tuple[Gap, ...]
    """The most serious first."""
    working: tuple[str, ...]
    """What does guard the agent."""

    @property
    def sign(self) -> Sign:
        if not self.gaps:
            return Sign("●", "guarded", "good")
        if self.working:
            return Sign("◐", "partly guarded", "warn")
        return Sign("○", "not guarded", "warn")

    @property
    def brief(self) -> str:
        """`● guarded`, or the sign with what is missing: `○ no hooks`."""
        return f"{self.sign.glyph} {self.gaps[0].brief}" if self.gaps else str(self.sign)

    @property
    def summary(self) -> str:
        return self.gaps[0].text if self.gaps else " · ".join(self.working)

    def to_json(self) -> dict[str, object]:
        return {"guarded": not self.gaps, "missing": [vars(gap) for gap in self.gaps]}


def protection(
    settings: Settings, hooks: InstalledHooks, activity: Activity, board: Board
) -> Protection:
    own = list(_own_gaps(hooks, activity))
    gaps = own + [gap for guard in board.guards for gap in _store_gaps(guard)]
    if not (hooks.agents or any(store.hooked for store in board.stores)):
        gaps[0] = Gap("no hooks", "no hooks are installed", _INSTALL)
    working = [f"hooks ran {ago(activity.last_seen)}"] if activity.last_seen and not own else []
    gates = [f"gate on ({guard.gate})" for guard in board.guards if guard.guarding]
    if settings.hooks.edits != "deny":
        mode = f"edits that break a truth are not denied (hooks.edits is {settings.hooks.edits})"
        gaps.append(Gap("not denying", mode, 'Set `edits = "deny"` under [hooks] in the settings.'))
    # What setup can fix comes first, since the rest may follow from it.
    gaps.sort(key=lambda gap: not gap.needs_setup)
    return Protection(tuple(gaps), (*working, *dict.fromkeys(gates)))


def _own_gaps(hooks: InstalledHooks, activity: Activity) -> Iterator[Gap]:
    ran = max((activity.alive[a] for a in hooks.agents if a in activity.alive), default=None)
    if not hooks.agents:
        yield Gap("no truthdeck hooks", "truthdeck's hooks are not installed", _INSTALL)
    elif failures := activity.failures:
        cause = f"truthdeck's hook failed: {one_line(failures[-1].text)}"
        yield Gap("hook failed", cause, "Run `truthdeck doctor`.")
    elif not is_recent(ran):
        when = f"last ran {ago(ran)}" if ran else "have not run yet"
        yield Gap("hooks silent", f"truthdeck's hooks {when}", _START)


def _store_gaps(guard: Guard) -> Iterator[Gap]:
    store = guard.store
    name = "scorekeeper" if store.label == "." else f"scorekeeper in {store.label}"
    # Setup writes only the project's own settings, which an agent in a subfolder does not read.
    setup = _INSTALL if store.label == "." else _BY_HAND
    if not store.hooked:
        yield Gap("not recording", f"{name} has no hooks installed", setup)
    if alarm := next((alarm for alarm in guard.alarms if alarm.grave), None):
        yield Gap("guard alarm", f"{name}: {alarm.title.lower()}", "Run `truthdeck board guard`.")
    elif store.hooked and guard.gate == "off":
        yield Gap("gate off", f"{name} has its gate off", setup)
    elif store.hooked and not is_recent(last := guard.last_event):
        when = f"last logged {ago(last)}" if last else "has logged nothing yet"
        yield Gap("recorder silent", f"{name} {when}", _START)
