"""Save the user's answer to a question about a table, so that it is asked only once."""

from dataclasses import replace
from pathlib import Path

from truthdeck.core.settings import load_settings
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.tables.save_settings import save_data_settings
from truthdeck.core.tables.schema import Option, Table


def save_answer(catalog: Catalog, table: Table, option: Option) -> Path:
    """Write the option to the table's `[[data]]` entry, and return the settings file.

    The catalog's next `load` reads the table in the new way. Raises FileError.
    """
    saved_in = save_data_settings(catalog.root, table.entry, option.settings)
    catalog.settings = replace(catalog.settings, data=load_settings(catalog.root)[0].data)
    return saved_in
