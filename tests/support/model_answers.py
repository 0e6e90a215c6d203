"""Results and answers made to order, and a pipeline whose models make scripted mistakes."""

from contextlib import nullcontext
from dataclasses import dataclass, field

from truthdeck.core.chat.answer import Answer, Call, Choice, Result
from truthdeck.core.evaluation import shipped
from truthdeck.core.models import catalogue, load
from truthdeck.core.scope import Scope

_RUN = "truthdeck.core.evaluation.run"


def result(columns, *rows, tool="query", understood="Sum of Hours", sentence=""):
    first = rows[0] if rows else ()
    units = tuple(
        ("%" if name in ("share", "change") else "h") if isinstance(cell, int | float) else None
        for name, cell in zip(columns, first, strict=False)
    )
    return Result(
        call=Call(tool, {}),
        understood=understood,
        columns=tuple(columns),
        rows=rows,
        units=units if tool == "query" else (),
        scope=Scope(unit="rows", searched=900, hits=len(rows), shown=len(rows)),
        sentence=sentence,
    )


def answer(*calls, status="answered", text="", question="How many?", **more):
    return Answer(question=question, status=status, answer=text, calls=calls, **more)


def golden_set(split="own", count=12):
    """Ten ordinary questions, then hard ones. Question `n` expects the figure 100 + n."""
    entry = "- {{question: '{0}', tier: {1}, expect: {{values: {2}}}}}\n"
    entries = [
        entry.format(n, "hard" if n > 10 else "ordinary", 100 + n) for n in range(1, count + 1)
    ]
    return f"split: {split}\ntoday: 2025-01-15\nquestions:\n" + "".join(entries)


@dataclass
class Script:
    """The numbers of the questions on which a model fails in each way."""

    wrong: tuple = ()
    declines: tuple = ()
    fabricates: tuple = ()
    drafts_badly: tuple = ()
    breaks: tuple = ()
    offers_sql: tuple = ()
    asked: list = field(default_factory=list)
    traits = None

    def answer(self, question, model_words, narrow):
        self.asked.append(number := int(question))
        if number in self.breaks:
            raise RuntimeError("the planner broke")
        if number in self.declines:
            return answer(status="clarify", text="Which?")
        figure = 100 + number + 50 * (number in self.wrong)
        if number in self.offers_sql or not narrow:
            offer = Choice("Run it", Call("sql", {"select": f"SELECT {figure}"}))
            return answer(status="clarify", text="Run this?", choices=(offer,), route="sql")
        true, false = f"It was {figure} hours.", f"Globex had {figure} hours."
        draft = false if number in (*self.drafts_badly, *self.fabricates) else true
        text = false if number in self.fabricates else true
        return answer(result(["Hours"], (figure,)), text=text, draft=draft if model_words else None)


class ScriptedModels(dict):
    """Replaces the chat, the models and the shipped set, and leaves scoring and the gate real."""

    def __init__(self, monkeypatch, folder):
        self["none"] = Script(declines=range(1, 13))
        self.planner = "first"
        for split in shipped.SPLITS:
            (folder / split).mkdir(parents=True)
            (folder / split / "set.yaml").write_text(golden_set(split))
        monkeypatch.setattr(shipped, "GOLDEN", folder)
        monkeypatch.setattr(shipped, "DEFAULT_GATE", folder / "gate.json")
        monkeypatch.setattr(shipped, "planner_digest", lambda: self.planner)
        monkeypatch.setattr(load, "has_runtime", lambda: True)
        monkeypatch.setattr(f"{_RUN}._opened", lambda spec: nullcontext(self[spec]))
        monkeypatch.setattr(f"{_RUN}.Conversation", self._conversation)

    def _conversation(self, sources, model, today, *, model_words=False, narrow=True):
        return _Conversation(sources, model or self["none"], model_words, narrow)

    def add(self, name, **failures):
        """A model whose file differs from that of any other script."""
        catalogue.folder().mkdir(exist_ok=True)
        catalogue.file_of(name).write_text(f"GGUF {name} {failures}")
        self[name] = Script(**failures)
        return self[name]


@dataclass
class _Conversation:
    sources: object
    model: Script
    model_words: bool
    narrow: bool

    def ask(self, question, on_result=None):
        return self.model.answer(question, self.model_words, self.narrow)

    def run(self, call):
        figure = int(call.arguments["select"].split()[1])
        return answer(result(["Hours"], (figure,), tool="sql"))
