"""Questions whose plans combine parts, with no model. The figures are worked out from the table."""

import sqlite3

import pytest
from chat_tables import conversation, rows

ORDERS = """\
Order No,Placed,Time,Region,Product,qty,unitCst,Revenue,Cost,Rating
1,2025-03-03,09:10,North,Chair,2,30,100,60,4
2,2025-03-04,18:30,North,Desk,1,200,300,200,5
3,2025-03-05,12:00,South,Chair,4,25,200,100,2
4,2025-03-09,20:15,South,Desk,3,150,900,450,3
5,2025-04-01,08:00,South,Lamp,5,10,100,50,4
6,2025-04-02,19:45,North,Chair,1,40,400,40,3
"""
PEOPLE = """\
StuID,Fname,LName,Age,Sex,Major,city_code,Notes
1001,Ada,Kim,18,F,600,AS,
1002,Bo,Lee,21,M,600,NYC,moved
1003,Cy,Ray,26,M,520,NYC,
1004,Di,Fox,19,F,600,BAL,
"""
YEARS = """\
country,year,pop,lifeExp
Chile,1997,14,75
Chile,2007,16,78
Peru,1997,24,68
Peru,2007,28,71
"""
TIPS = """\
total_bill,tip,day,Year,Month,Date
10,1,Sat,2024,Mar,2024-03-02
20,4,Sat,2024,Jun,2024-06-01
40,5,Sun,2025,Mar,2025-03-02
"""
TABLES = {"orders.csv": ORDERS, "students.csv": PEOPLE, "nations.csv": YEARS, "tips.csv": TIPS}

ANSWERS = {
    "orders.csv": {
        "total quantity": [(16,)],
        "highest unit cost": [(200,)],
        "min, max and average rating": [(2, 5, 3.5)],
        "number of orders and total revenue by region": [("North", 3, 800), ("South", 3, 1200)],
        "what is our margin": [(55,)],
        "cost as a percentage of revenue in March": [(54,)],
        "total profit in April": [(410,)],
        "revenue per unit for desks": [(300,)],
        "which product has the best margin": [("Chair", pytest.approx(500 / 7))],
        "how many orders were in the North or for lamps": [(4,)],
        "how many orders were not in the North and not for desks": [(2,)],
        "how many orders had revenue above average": [(2,)],
        "which products have above average revenue": [("Desk", 1200), ("Chair", 700)],
        "top product in each region": [("North", "Chair", 500), ("South", "Desk", 900)],
        "running total of revenue by month": [("2025-03", 1500, 1500), ("2025-04", 500, 2000)],
        "longest streak of days with an order": [("2025-03-03", "2025-03-05", 3)],
        "longest gap between orders": [("2025-03-10", "2025-03-31", 22, 23)],
        "how many days in March had no orders": [(25,)],
        "how many orders after 6pm": [(3,)],
        "revenue in the morning": [(200,)],
        "how many orders between 7pm and 9am": [(3,)],
        "what was the rating of the latest order": [(3, "2025-04-02")],
        "which region did the order with the lowest rating come from": [("South", 2)],
        "how many orders were over 250": [(3,)],
        "how many products had revenue over 500": [(2,)],
        "difference between the highest and lowest rating": [(5, 2, 3)],
        "what share of March revenue came from desks": [(1200, 1500, 80)],
        "average revenue in the dataset": [(pytest.approx(1000 / 3),)],
        "what is the max of the qty column": [(5,)],
        "rating by region": [("North", 4), ("South", 3)],
        "In the region with the most revenue, which product sold most units?": [("Lamp", 5)],
    },
    "students.csv": {
        "first and last names of the students older than 20": [("Bo", "Lee"), ("Cy", "Ray")],
        "what is the last name of the oldest student": [("Ray", 26)],
        "how many students are not female": [(2,)],
        "how many students have major 600": [(3,)],
        "which majors have more than 2 students": [("600", 3)],
        "the most common city": [("NYC", 2)],
        "list the distinct majors": [("600",), ("520",)],
        "first names sorted by age descending": [("Cy", 26), ("Bo", 21), ("Di", 19), ("Ada", 18)],
        "last names that start with K": [("Kim",)],
        "number of students as of now": [(4,)],
        "age by sex": [("M", 23.5), ("F", 18.5)],
    },
    "nations.csv": {
        "what is the latest population of Peru": [(28, "2007")],
        "how did the population of Chile grow from 1997 to 2007": [
            (16, 14, 2, pytest.approx(100 / 7))
        ],
        "which country had the highest life expectancy in 1997": [("Chile", 75)],
        "how many countries are there": [(2,)],
    },
    "tips.csv": {
        "total tips on Saturday": [(5,)],
        "total tips last year": [(5,)],
        "best month for tips": [("2025-03", 5)],
        "tips as a percentage of the total bill": [(pytest.approx(100 / 7),)],
    },
}


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    found = {}
    for name, text in TABLES.items():
        folder = tmp_path_factory.mktemp("chat")
        (folder / name).write_text(text)
        found[name] = conversation(folder, name)
    return found


def ask(chats, table, question):
    chats[table].forget()
    return chats[table].ask(question)


@pytest.mark.parametrize(("table", "question"), [(t, q) for t in ANSWERS for q in ANSWERS[t]])
def test_answers(chats, table, question):
    assert rows(ask(chats, table, question)) == ANSWERS[table][question]


@pytest.mark.parametrize(
    ("question", "word", "figures"),
    [
        ("did revenue fall in April?", "Yes", (500, 1500)),
        ("was total revenue over 5000", "No", (2000,)),
        ("is the South our best region?", "Yes", ("South", 1200)),
        ("is North our best region?", "No", ("South", 1200)),
        ("are all lamp orders in the South?", "Yes", (1, 1, 100)),
        ("were there any orders with a rating over 4", "Yes", (1, 5)),
        ("is revenue lower than cost", "No", (2000, 900, 1100)),
    ],
)
def test_a_yes_or_no_comes_with_its_figures(chats, question, word, figures):
    answer = ask(chats, "orders.csv", question)
    assert answer.answer.startswith(f"{word}: ")
    assert rows(answer)[0][: len(figures)] == figures


def test_when_is_answered_with_the_date_first(chats):
    answer = ask(chats, "orders.csv", "when did we last sell a desk")
    assert answer.answer.startswith("Placed 2025-03-09")
    assert len(rows(answer)[0]) <= 4


@pytest.mark.parametrize(
    ("table", "question"),
    [
        ("students.csv", "total age"),
        ("students.csv", "how many students are older than the average for their major"),
        ("students.csv", "which students are in the same city as Bo"),
        ("students.csv", "how many students of each kind"),
        ("orders.csv", "which product sold most in the best month"),
    ],
)
def test_what_no_plan_holds_is_asked_back(chats, table, question):
    assert ask(chats, table, question).status == "clarify"


def test_a_verb_such_as_fell_makes_no_comparison(root, write):
    write("weather.csv", "date,rain\n2025-02-03,4\n2025-03-03,6\n")
    assert rows(conversation(root, "weather.csv").ask("how much rain fell in March")) == [(6,)]


def test_a_count_comes_from_the_table_that_is_asked_about(root):
    with sqlite3.connect(root / "shop.db") as database:
        database.executescript(
            """
            CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, colour TEXT);
            CREATE TABLE orders (id INTEGER PRIMARY KEY, product_id INTEGER REFERENCES products);
            INSERT INTO products
            VALUES (1, 'Chair', 'red'), (2, 'Desk', 'red'), (3, 'Lamp', 'blue');
            INSERT INTO orders VALUES (1, 1), (2, 1), (3, 1), (4, 2), (5, 1);
            """
        )
    chat = conversation(root, "shop.db")
    assert rows(chat.ask("how many red products")) == [(2,)]
    assert rows(chat.ask("how many orders by colour")) == [("red", 5)]


def test_an_assumption_stands_in_the_sentence(root, write):
    write("laps.csv", "Date,Time\n2025-03-03,42:30\n2025-03-04,12:10\n")
    answer = conversation(root, "laps.csv").ask("total time")
    (caveat,) = answer.calls[0].caveats
    assert caveat in answer.answer and answer.calls[0].ambiguities
