"""A small project to ask about, and a model whose replies a test decides."""

from datetime import date

from truthdeck.core.chat.conversation import Conversation
from truthdeck.core.chat.sources import Sources
from truthdeck.core.models.model import Traits
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.workspace.project import Project

TODAY = date(2025, 4, 16)

TABLES = {
    "log.csv": """\
Date,Client,Project,Task,Billable,Hours
2024-03-05,Nordic Foods,Kestrel,Design,Yes,7
2025-02-03,Nordic Foods,Kestrel,Design,Yes,2
2025-02-04,Bluebank,Heron App,Meetings,No,1
2025-03-03,Nordic Foods,Kestrel,Design,Yes,4
2025-03-03,Nordic Foods,Kestrel,Meetings,No,5
2025-03-08,Bluebank,Heron App,Testing,Yes,3
2025-03-20,Bluebank,Heron Site,Testing,Yes,0.5
2025-04-15,,Heron Site,Design,No,6
""",
    "bank.csv": """\
Buchungstag;Empfänger;Kategorie;Betrag (EUR)
14.02.2025;Frischmarkt 12;Lebensmittel;-30,50
15.03.2025;Frischmarkt 12;Lebensmittel;-20,00
16.03.2025;Frischmarkt 40;Lebensmittel;-45,25
17.03.2025;Wohnbau;Miete;-800,00
28.03.2025;Werkstatt AG;Gehalt;2500,00
""",
    "account.csv": """\
Posted,Payee,Money out,Money in
2025-03-03,Corner Bakery,4.50,
2025-03-10,Corner Bakery,12.00,
2025-03-14,Landlord,700.00,
2025-03-25,Payroll,,2100.00
2025-03-26,Tax Office,,150.00
""",
    "shop.csv": """\
Order ID,Order Date,Region,Product,Quantity,Sales,Profit
A-1,2025-03-01,North,Chair,2,100,10
A-1,2025-03-01,North,Desk,1,300,50
A-2,2025-03-09,South,Chair,4,200,-5
A-3,2025-04-02,South,Desk,3,900,90
""",
    "issues.csv": """\
Key,Summary,Status,Priority,Assignee,Created,Resolved
APP-1,Crash on the login page,Done,High,Ida,2025-02-10,2025-03-02
APP-2,Slow export of large reports,Done,Low,Ida,2025-03-11,2025-03-12
APP-3,Login button is hard to see,In Progress,High,Leo,2025-03-15,
APP-4,Search ignores accented letters,To Do,Low,,2025-03-21,
""",
    "deliveries.csv": """\
Date,Employee,Crop,Area,Status,Weight (kg),drive_minutes
2024-12-20,Rose Hill,Sweet Corn,North East,Approved,10,20
2025-01-14,Rose Hill,Sweet Corn,North East,Approved,30,45
2025-01-15,Mark Little,New Potatoes,South,Pending,5,50
2025-03-15,June Okafor,Sweet Corn,South,Pending,7,10
""",
}

TRUTHS = """\
statements:
  - {id: SH-PAY-1, status: deprecated, statement: Refunds last 14 days., superseded_by: SH-PAY-2}
  - {id: SH-PAY-2, status: current, statement: Refunds last 30 days., tags: [payments]}
  - {id: SH-SEC-1, status: current, statement: Passwords are hashed with scrypt., tags: [security]}
  - {id: SH-API-1, status: tentative, statement: The gateway allows a rate of 9 calls a second.}
"""


def conversation(root, *tables, model=None, **options):
    """About the named `TABLES`, and whatever else the folder holds."""
    for name in filter(TABLES.get, tables):
        (root / name).write_text(TABLES[name], "utf-8")
    project = Project(root)
    sources = Sources(
        root=project.root,
        settings=project.settings,
        library=project.library,
        board=project.board,
        tables=Catalog(project.root, project.settings, tables).load,
    )
    return Conversation(sources, model, TODAY, **{"model_words": False, **options})


def rows(answer):
    assert answer.status == "answered", answer.answer
    return list(answer.calls[-1].rows)


class Scripted:
    """Picks `none` or `no` from any choices, and writes the `replies` in turn."""

    name = "scripted"

    def __init__(self, *replies, capable=False):
        self.replies = list(replies)
        self.traits = Traits(capable=capable)
        self.requests = []

    def weigh(self, messages, choices):
        self.requests.append({"messages": messages, "choices": choices})
        return [float(choice in ("none", "no")) for choice in choices]

    def generate(self, messages, **options):
        self.requests.append({"messages": list(messages), **options})
        reply = self.replies.pop(0) if self.replies else ""
        if isinstance(reply, Exception):
            raise reply
        return reply

    def cancel(self):
        pass

    def close(self):
        pass
