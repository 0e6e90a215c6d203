from contextlib import asynccontextmanager

import pytest
from screen import workbench

LOG = """\
Date,Project,Client,Hours
2025-02-03,Atlas,Norvale,8
2025-02-28,Borealis,Tessary,10
2025-03-03,Atlas,Norvale,12
2025-03-10,Borealis,Tessary,5.5
2025-03-31,Cinder,Norvale,3
"""


@pytest.fixture
def log(write):
    return write("hours.csv", LOG)


@pytest.fixture
def chat(root):
    """`async with chat() as user:` opens the pane; `await user.ask(...)` puts a question."""

    @asynccontextmanager
    async def chat(data=("hours.csv",), model="none", **options):
        async with workbench(root, pane="chat", data=data, model=model, **options) as user:

            async def ask(question):
                # Key by key, a long question takes the pilot seconds.
                user.app.focused.insert_text_at_cursor(question)
                await user.press("enter")

            user.ask = ask
            await user.see("rows searched")
            yield user

    return chat
