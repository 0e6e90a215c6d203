"""Questions on tables that are shaped like public ones, read by code alone."""

import pytest
from chat_tables import conversation, rows

TABLES = {
    "stocks.csv": """\
symbol,date,price
AAA,2020-01-01,10
AAA,2020-02-01,30
AAA,2020-03-01,20
BBB,2020-01-01,7
BBB,2020-02-01,5
BBB,2020-03-01,6
""",
    "births.csv": """\
year,month,date_of_month,births
2020,1,1,90
2020,1,2,70
2020,2,1,80
2020,2,2,85
""",
    "weather.csv": """\
date,temp_max,wind,weather
2020-07-01,20,2,fog
2020-07-02,30,4,fog
2020-07-03,40,9,sun
""",
    "rides.csv": """\
pickup,dropoff,start,stop,distance,fare
2020-03-02 10:00,2020-03-02 11:30,Cary,Apex,2,30
2020-03-07 10:00,2020-03-07 10:20,Apex,Cary,9,9
2020-03-07 12:00,2020-03-07 12:10,Cary,Durham,3,6
2020-03-08 12:00,2020-03-08 12:10,Apex,Cary,1,5
""",
    "catalogue.csv": """\
name,category,discount_percent,discounted_price,out_of_stock,quantity
Tea,Drinks,10,9,true,250
Milk,Drinks,20,8,false,500
Rye,Bread,0,3,true,400
""",
    "staff.csv": """\
Name,Salary,PerformanceScore,LastPerformanceReview,higher,RecruitmentSource,Sex
Ann,50,Meets,2019-01-04,yes,Web,F
Ben,70,Exceeds,2019-02-04,no,Fair,M
Cy,60,Meets,2018-02-04,yes,Web,M
""",
    "ads.csv": """\
ad_id,age,Clicks,Conversions
1314411,30-34,5,1
1314412,30-34,9,4
1314413,45-49,20,2
""",
    "cars.csv": """\
name,price,fuel,seller_type,owner
Polo,20,Petrol,Dealer,First
Golf,40,Diesel,Dealer,Second
Up,5,Petrol,Private,First
Fox,15,Petrol,Private,Second
""",
    "books.csv": """\
Title,Number of Pages,Date Read,Date Added,Read Count,Shelf
Emma,400,2018-03-01,2017-01-01,1,done
Dune,600,2019-03-01,2018-01-01,2,done
""",
    "card.csv": """\
Date,Description,Amount,Transaction Type,Category
2020-01-01,Shop,30,debit,Food
2020-01-02,Shop,40,debit,Food
2020-01-03,Garage,50,debit,Car
2020-01-04,Employer,900,credit,Salary
""",
}


@pytest.fixture
def ask(root, write):
    def asked(table, question):
        write(table, TABLES[table])
        return conversation(root, table).ask(question)

    return asked


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        ("stocks.csv", "what was AAA at in February 2020?", [(30,)]),
        ("stocks.csv", "lowest price for each stock", [("AAA", 10), ("BBB", 5)]),
        ("births.csv", "births on 2 January 2020", [(70,)]),
        ("births.csv", "how many in January 2020", [(160,)]),
        ("weather.csv", "average daily temp max", [(30,)]),
        ("weather.csv", "average wind on fog days", [(3,)]),
        ("rides.csv", "how far was the longest ride?", [(9,)]),
        ("rides.csv", "which day of the week has the most pickups", [("Saturday", 2)]),
        ("rides.csv", "how many rides on a Saturday or Sunday", [(3,)]),
        ("rides.csv", "how many rides from Cary to Durham", [(1,)]),
        ("catalogue.csv", "how many items are out of stock", [(2,)]),
        ("catalogue.csv", "average discount on drinks", [(15,)]),
        ("staff.csv", "how many per performance rating", [("Meets", 2), ("Exceeds", 1)]),
        ("ads.csv", "how many clicks did the ad with the most conversions get", [(9, 4)]),
        ("ads.csv", "total clicks for the 30-34 group", [(14,)]),
        ("ads.csv", "how many clicks did 1314413 get", [(20,)]),
        ("cars.csv", "how many cars of each fuel type", [("Petrol", 3), ("Diesel", 1)]),
        ("cars.csv", "average price by kind of seller", [("Dealer", 30), ("Private", 10)]),
        ("births.csv", "our best date for births", [("2020-01-01", 90)]),
        ("books.csv", "pages read in 2018", [(400,)]),
        ("card.csv", "top debit category by amount", [("Food", 70)]),
        ("card.csv", "what category was my single largest debit in?", [("Car", 50)]),
    ],
)
def test_the_question_is_read_as_its_owner_means_it(ask, table, question, expected):
    assert rows(ask(table, question)) == expected


def test_a_comparative_is_not_the_column_of_that_name(ask):
    answer = ask("staff.csv", "do men have a higher salary than women on average?")
    assert rows(answer)[0][:2] == (65, 50)


@pytest.mark.parametrize(
    ("table", "question"),
    [
        ("staff.csv", "how many people left in 2018"),
        ("staff.csv", "average salary by where they are from"),
        ("card.csv", "which purchaser spent the most?"),
        ("weather.csv", "is it going to be sunny tomorrow?"),
    ],
)
def test_a_word_that_would_change_the_figure_is_not_dropped(ask, table, question):
    assert ask(table, question).status != "answered"


def test_a_short_code_is_not_offered_for_a_long_word(root, write):
    write("shops.csv", "state,sales\nPA,1\nNY,2\nPA,3\n")
    answer = conversation(root, "shops.csv").ask("total sales by patron")
    assert [choice.label for choice in answer.choices] == ["Describe the data"]


def test_rows_are_counted_where_the_amount_has_only_a_sign_for_a_header(root, write):
    write("till.csv", "Date,$,Who\n2020-01-01,3.5,a\n2020-01-02,4.5,b\n2020-01-03,4.5,b\n")
    assert rows(conversation(root, "till.csv").ask("how many rows")) == [(3,)]
