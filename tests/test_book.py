"""The book's experiments, through the command."""

import csv
import json
from math import sqrt

import pytest

import tui_rl
from tui_rl.studies.book import BOOK

# From an independent implementation: the experiment, the curve, x, and then the mean, the
# deviation between runs and the number of runs.
REFERENCE = [
    ("example-6.2", {"agent": "sarsa", "alpha": 0.05}, 25, 0.1097, 0.0066, 4000),
    ("example-6.2", {"agent": "sarsa", "alpha": 0.05}, 100, 0.0356, 0.0169, 4000),
    ("example-6.2", {"agent": "sarsa", "alpha": 0.1}, 25, 0.0567, 0.0211, 4000),
    ("example-6.2", {"agent": "sarsa", "alpha": 0.1}, 100, 0.0558, 0.0235, 4000),
    ("example-6.2", {"agent": "sarsa", "alpha": 0.15}, 25, 0.0578, 0.0282, 4000),
    ("example-6.2", {"agent": "sarsa", "alpha": 0.15}, 100, 0.0707, 0.0283, 4000),
    ("example-6.2", {"agent": "n-step-sarsa", "alpha": 0.01, "n": "inf"}, 25, 0.1826, 0.0149, 4000),
    (
        "example-6.2",
        {"agent": "n-step-sarsa", "alpha": 0.01, "n": "inf"},
        100,
        0.0977,
        0.0236,
        4000,
    ),
    ("example-6.2", {"agent": "n-step-sarsa", "alpha": 0.02, "n": "inf"}, 25, 0.1536, 0.0296, 4000),
    (
        "example-6.2",
        {"agent": "n-step-sarsa", "alpha": 0.02, "n": "inf"},
        100,
        0.0831,
        0.0405,
        4000,
    ),
    ("example-6.2", {"agent": "n-step-sarsa", "alpha": 0.03, "n": "inf"}, 25, 0.1391, 0.0425, 4000),
    ("example-6.2", {"agent": "n-step-sarsa", "alpha": 0.03, "n": "inf"}, 100, 0.095, 0.0493, 4000),
    ("example-6.2", {"agent": "n-step-sarsa", "alpha": 0.04, "n": "inf"}, 25, 0.1339, 0.0527, 4000),
    (
        "example-6.2",
        {"agent": "n-step-sarsa", "alpha": 0.04, "n": "inf"},
        100,
        0.1086,
        0.0554,
        4000,
    ),
    ("figure-6.5", {"agent": "q-learning"}, 25, 0.9352, 0.2462, 10000),
    ("figure-6.5", {"agent": "q-learning"}, 100, 0.4599, 0.4984, 10000),
    ("figure-6.5", {"agent": "q-learning"}, 300, 0.1235, 0.329, 10000),
    ("figure-6.5", {"agent": "double-q-learning"}, 25, 0.2359, 0.4246, 10000),
    ("figure-6.5", {"agent": "double-q-learning"}, 100, 0.0922, 0.2893, 10000),
    ("figure-6.5", {"agent": "double-q-learning"}, 300, 0.0694, 0.2541, 10000),
    ("figure-7.2", {"agent": "n-step-sarsa", "n": 1}, 0.4, 0.4123, 0.0058, 4000),
    ("figure-7.2", {"agent": "n-step-sarsa", "n": 1}, 0.8, 0.3454, 0.0195, 4000),
    ("figure-7.2", {"agent": "n-step-sarsa", "n": 4}, 0.4, 0.2644, 0.0486, 4000),
    ("figure-7.2", {"agent": "n-step-sarsa", "n": 16}, 0.2, 0.3252, 0.0555, 4000),
    ("figure-7.2", {"agent": "n-step-sarsa", "n": 64}, 0.1, 0.4463, 0.0651, 4000),
    ("figure-7.2", {"agent": "n-step-sarsa", "n": 512}, 0.1, 0.5644, 0.0929, 4000),
    ("figure-12.6", {"agent": "sarsa-lambda", "lambda": 0.4}, 0.6, 0.2794, 0.0356, 4000),
    ("figure-12.6", {"agent": "sarsa-lambda", "lambda": 0.8}, 0.3, 0.263, 0.0497, 4000),
    ("figure-12.6", {"agent": "sarsa-lambda", "lambda": 0.9}, 0.2, 0.2908, 0.0522, 4000),
    ("figure-12.6", {"agent": "sarsa-lambda", "lambda": 0.95}, 0.1, 0.3356, 0.0452, 4000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 0}, 2, 689.663, 652.3954, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 0}, 5, 272.935, 210.1115, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 0}, 20, 47.716, 39.1172, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 0}, 50, 17.925, 4.042, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 5}, 2, 152.381, 66.6653, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 5}, 5, 24.112, 13.0336, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 5}, 20, 16.805, 2.4942, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 5}, 50, 16.657, 2.5099, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 50}, 2, 39.287, 9.1371, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 50}, 5, 17.015, 3.0946, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 50}, 20, 16.83, 2.8791, 1000),
    ("figure-8.2", {"agent": "dyna-q", "planning": 50}, 50, 16.706, 2.5456, 1000),
    ("figure-8.4", {"agent": "dyna-q"}, 1000, 43.7167, 24.5057, 300),
    ("figure-8.4", {"agent": "dyna-q"}, 3000, 77.16, 40.9173, 300),
    ("figure-8.4", {"agent": "dyna-q-plus"}, 1000, 60.7967, 9.9807, 300),
    ("figure-8.4", {"agent": "dyna-q-plus"}, 3000, 134.6167, 15.7077, 300),
    ("figure-8.5", {"agent": "dyna-q"}, 3000, 126.35, 29.205, 300),
    ("figure-8.5", {"agent": "dyna-q"}, 6000, 290.8133, 28.9849, 300),
    ("figure-8.5", {"agent": "dyna-q-plus"}, 3000, 136.5467, 3.6959, 300),
    ("figure-8.5", {"agent": "dyna-q-plus"}, 6000, 365.3567, 7.8342, 300),
]


def curves_of(command, *arguments):
    status, printed, _ = command("book", *arguments, "--json")
    assert status == 0
    return json.loads(printed, parse_constant=pytest.fail)


@pytest.mark.parametrize("name", sorted({point[0] for point in REFERENCE}))
def test_every_reference_point_holds_within_sampling_error(command, name):
    runs = {"example-6.2": 2000, "figure-6.5": 10_000}.get(name, 300)
    curves = curves_of(command, name, "--runs", runs)
    for _, settings, x, mean, sd, their_runs in (each for each in REFERENCE if each[0] == name):
        (curve,) = (each for each in curves if settings.items() <= each.items())
        assert curve["runs"] == runs
        error = sd * sqrt(1 / runs + 1 / their_runs)
        assert curve["y"][curve["x"].index(x)] == pytest.approx(mean, abs=4 * error), (settings, x)


@pytest.mark.parametrize(
    ("name", "count", "x"),
    [
        ("example-6.5", 1, list(range(1, 8001))),
        ("example-6.6", 2, list(range(1, 501))),
        ("figure-6.3", 6, [tenths / 10 for tenths in range(1, 11)]),
    ],
)
def test_the_other_experiments_have_the_books_curves(command, name, count, x):
    assert [curve["x"] for curve in curves_of(command, name, "--runs", 1)] == [x] * count


def test_a_point_that_diverged_is_null_and_the_chart_says_so(command):
    by_lambda = {each["lambda"]: each for each in curves_of(command, "figure-12.6", "--runs", 20)}
    assert by_lambda[1]["y"][-1] is None
    assert None not in by_lambda[0]["y"]
    assert "diverge" in command("book", "figure-12.6", "--runs", 20)[1].split("A middle λ")[0]


def test_the_list_names_all_ten_and_an_ambiguous_number_is_refused(command):
    listed = command("book")[1]
    assert len(BOOK) == 10 and all(name in listed for name in BOOK)
    status, _, message = command("book", "6.5")
    assert status == 2 and "example-6.5, figure-6.5" in message


def test_json_csv_python_and_the_file_agree(command, tmp_path):
    table, picture = tmp_path / "a.csv", tmp_path / "a.svg"
    curves = curves_of(command, "figure-8.2", "--runs", 3, "--csv", table, "--plot", picture)
    with table.open(encoding="utf-8-sig") as file:
        written = [float(row["y"]) for row in csv.DictReader(file)]
    assert written == [y for curve in curves for y in curve["y"]]
    assert written == [y for line in tui_rl.book("figure-8.2", runs=3) for y in line.y]
    from_file = command("study", "--file", BOOK["figure-8.2"], "--runs", 3, "--json")[1]
    assert json.loads(from_file) == curves
    assert "<svg" in picture.read_text(encoding="utf-8")
