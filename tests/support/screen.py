"""Drive the real workbench by keys, and read what is visible."""

import asyncio
import time
from contextlib import asynccontextmanager
from pathlib import Path

from truthdeck.core.workspace.project import Project
from truthdeck.tui import jobs
from truthdeck.tui.app import Workbench

PATIENCE_SECONDS = 60


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def text(self):
        """The screen as plain text, dialogs and toasts included."""
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    def sees(self, phrase):
        """Whether the phrase is on screen, even if wrapped over lines."""
        views = [self.text, *map(self._text_within, self.app.screen.query("#box, .panel"))]
        return any(" ".join(phrase.split()) in " ".join(view.split()) for view in views)

    def _text_within(self, widget):
        left, top, right, bottom = widget.content_region.corners
        strips = self.app.screen._compositor.render_strips()[top:bottom]
        return "\n".join(strip.crop(left, right).text for strip in strips)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.pilot.pause()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.pilot.pause()

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain for {what} on:\n{self.text}"
            await asyncio.sleep(0.02)

    async def see(self, *phrases):
        """Wait until all the phrases are on screen."""
        await self.until(lambda: all(map(self.sees, phrases)), repr(phrases))

    async def see_no(self, phrase):
        """Wait until the phrase is off the screen."""
        await self.until(lambda: not self.sees(phrase), f"{phrase!r} to go")

    async def idle(self):
        """Wait until no background job is running and its results are drawn."""
        await self.pilot.pause()
        await self.until(lambda: not jobs.any_running(), "jobs to end")
        await self.pilot.pause()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.pilot.pause()

    def save_picture(self, path):
        Path(path).write_text(self.app.export_screenshot(), encoding="utf-8")


@asynccontextmanager
async def workbench(root, *, size=(120, 36), **options):
    """`async with workbench(root, pane="board") as user:` opens the app with its real watcher."""
    app = Workbench(Project(root), **options)
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.until(lambda: app.deck.panes and app.focused, "the first pane")
        await pilot.pause()
        yield user
