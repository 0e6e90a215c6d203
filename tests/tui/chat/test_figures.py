"""Tables, bars and charts, drawn without the app."""

import random

import pytest
from query_results import JANUARY, MARCH, long_log, random_arguments, runner

from truthdeck.core.tables.query.result import figure
from truthdeck.tui.chat.charts import bars, columns
from truthdeck.tui.chat.result_view import figures


def drawn(result, width=76, rows=10):
    return figures(result, width, rows, "enter").plain


@pytest.mark.parametrize("width", [44, 74, 138])
def test_every_shape_fits_its_width_with_its_figures_whole(root, width):
    run, dice = runner(root, long_log()), random.Random(width)
    for _ in range(30):
        result = run(**random_arguments(dice))
        content = figures(result, width, 10, "enter")
        assert max(line.cell_length for line in content.split("\n")) <= width
        for row in result.rows:
            assert figure(next(c for c in row if not isinstance(c, str))) in content.plain


def test_bars_share_one_scale_and_one_axis():
    assert [bar.plain for bar in bars([8, 4, 0.01, 0, None], 8)] == ["▆" * 8, "▆" * 4, "▆", "", ""]
    assert [bar.plain for bar in bars([4, -2], 9)] == ["  │▆▆▆▆", "▆▆│"]


def test_a_chart_of_more_values_than_cells_keeps_its_peak():
    values = [1] * 500 + [8] + [1] * 499
    chart = columns([str(year) for year in range(1000, 2000)], values, "8 h", 40).plain.splitlines()
    assert chart[0].startswith("8 h ┤") and chart[0].count("█") == 1
    assert chart[-1].split() == ["1000", "1999"] and max(map(len, chart)) <= 40


@pytest.mark.parametrize(
    "labels",
    [
        ("2024-12-31", "2025-01-01", "2025-01-03"),
        ("2020-W53", "2021-W01", "2021-W03"),
        ("2024-12", "2025-01", "2025-03"),
        ("2024-Q4", "2025-Q1", "2025-Q3"),
    ],
)
def test_a_period_without_rows_is_a_gap_in_the_chart(labels):
    assert "0 ┤███ ███     ███" in columns(labels, [1, 1, 1], "1", 60).plain


def test_a_long_series_is_a_chart_over_its_latest_rows(root):
    shown = drawn(runner(root, long_log())(every="day"))
    assert "0 ┤" in shown and "2025-01-01" in shown and "96 earlier rows" in shown


def test_a_comparison_says_its_direction_without_colour(root):
    run = runner(root, "Date,Hours\n2025-01-01,8\n2025-03-31,6\n")
    assert drawn(run(period=MARCH, against=JANUARY)).endswith("-2 h  ↓ -25%")


def test_amounts_in_different_currencies_get_no_bars(root):
    run = runner(root, "Shop,Amount,Currency\nA,100,EUR\nB,9000,JPY\nB,20,EUR\n")
    shown = drawn(run(column="Amount", group_by=["Shop"]))
    assert "JPY" in shown and "▆" not in shown


def test_a_narrow_listing_drops_text_before_figures(root):
    shown = drawn(runner(root, long_log())(operation="list", limit=2), width=44)
    assert "Hours" in shown and "Client" not in shown and "more column" in shown


def test_several_figures_each_get_a_line_however_narrow_the_pane(root):
    run = runner(root, "Hours,Amount (EUR)\n2,1000000.5\n4,3\n")
    wanted = [{"operation": how, "column": "Amount (EUR)"} for how in ("sum", "min", "max")]
    shown = [row.split()[0] for row in drawn(run(figures=wanted), width=40).splitlines()]
    assert shown == ["1,000,003.5", "3", "1,000,000.5"]


def bar_lengths(result):
    return [row.count("▆") for row in drawn(result, width=120).splitlines()[1:]]


def test_bars_show_the_running_total_and_the_length_of_a_streak(root):
    run = runner(root, "Date,Hours\n2025-01-01,2\n2025-01-02,1\n2025-01-05,1\n")
    assert bar_lengths(run(every="day", series="running")) == [20, 30, 40]
    assert bar_lengths(run(days="streaks")) == [40, 20]
    assert bar_lengths(run(days="empty")) == [0, 0]


def test_hours_of_the_day_make_a_chart(root):
    rows = "".join(f"2025-01-01 {hour:02}:30,{hour}\n" for hour in range(1, 24))
    assert "23 h ┤" in drawn(runner(root, "Date,Hours\n" + rows)(every="hour"))


def test_one_wide_row_is_shown_as_a_field_a_line(root):
    shown = drawn(runner(root, long_log())(operation="list", order="lowest", limit=1), width=44)
    names = [row.split()[0] for row in shown.splitlines()]
    assert names == ["Date", "Project", "Client", "Hours", "Amount"]
