"""A project as an agent may see it."""

import os
from dataclasses import replace
from pathlib import Path

from truthdeck.core.boundary.agent_view import AgentView
from truthdeck.core.boundary.outside import is_inside
from truthdeck.core.boundary.root import YAML_SUFFIXES
from truthdeck.core.search.request import Request
from truthdeck.core.text import counted
from truthdeck.core.truths.registry.library import Library, Registry
from truthdeck.core.workspace.discovery import Layout
from truthdeck.core.workspace.project import Project


class AgentProject(Project):
    """Has no registry or store that is off limits, and its truths read no such file."""

    def __init__(self, start: Path) -> None:
        super().__init__(start)
        self.rediscover()

    def rediscover(self) -> None:
        super().rediscover()
        self.view = AgentView(self.root, self.settings, self.settings_problems)
        found, self.layout = self.layout.registries, self._confined(self.layout)
        private = set(found) - set(self.layout.registries)
        self._private_renderings = {Registry(path, "").rendering for path in private}

    def library(self) -> Library:
        view = self.view
        return replace(super().library(), hides=lambda path: not view.allows(path))

    def confine(self, request: Request) -> Request:
        """A search that stays in the project, and counts what is off limits without reading it."""
        return replace(
            request,
            confined=True,
            withheld=self.view.withheld(self.layout.stores) | self._private_renderings,
            withhold_secrets=self.view.withholds_secrets,
        )

    def _confined(self, layout: Layout) -> Layout:
        inside = [path for path in layout.registries if is_inside(self.root, path)]
        registries = tuple(filter(self._is_shared, inside))
        stores = tuple(store for store in layout.stores if not self.view.hides_store(store))
        outside = "outside the project folder"
        left_out = (
            (len(layout.registries) - len(inside), ("registry", "registries"), outside),
            (len(inside) - len(registries), ("registry", "registries"), "withheld from agents"),
            (len(layout.stores) - len(stores), ("store", "stores"), outside),
        )
        notes = (f"left out {counted(n, *nouns)} {why}" for n, nouns, why in left_out if n)
        return replace(layout, registries=registries, stores=stores, notes=(*notes, *layout.notes))

    def _is_shared(self, registry: Path) -> bool:
        # While the settings cannot be read, any file but YAML may be a private table.
        may_be_table = self.view.problems and not os.path.realpath(registry).endswith(YAML_SUFFIXES)
        return not (may_be_table or self.view.hides(registry))
