import json

import pytest


def rows(cli, *args):
    done = cli(*args, "--format", "json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["rows"]


def test_corbet(cli):
    [row] = rows(cli, "predict", "corbet", "--extra", "1x", "--method", "good-toulmin")
    assert row["value"] == 75


def test_several_amounts_keep_their_order(cli):
    amounts = ["--extra", "2x", "--extra", "500,5M", "--extra", "1,000", "--extra-ratio", "1"]
    found = rows(cli, "predict", "corbet", *amounts)
    assert [row["extra"] for row in found] == [18062, 500, 5e6, 1000, 9031]


def test_own_unit_and_cost(cli):
    [row] = rows(cli, "predict", "corbet", "--so-far", "2 years", "--extra", 3, "--cost", 100)
    assert (row["extra_ratio"], row["own_unit"], row["cost"]) == (1.5, "years", 300)


def test_rare(cli):
    found = rows(cli, "rare", "corbet", "--times", "1,2", "--at-most", 2, "--method", "naive")
    assert found[0]["value"] + found[1]["value"] == pytest.approx(found[2]["value"])


def test_describe(cli):
    assert rows(cli, "describe", "corbet") == [
        {"sample": "corbet", "size": 9031, "units": None, "species": 620, "f1": 118, "f2": 74}
    ]


def test_backtest(cli):
    [row] = rows(cli, "backtest", "corbet", "--hide", 0.5, "--repeats", 3, "--method", "mixture")
    assert (row["hidden"], row["trials"]) == (0.5, 3)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["predict", "--extra", "lots"], "--extra lots is not an amount"),
        (["predict", "--extra", "3 years"], "--so-far"),
        (["predict", "--extra", "100,200"], "one number or several"),
        (["predict", "--extra", "1,5x"], "one number or several"),
        (["predict", "--method", "naive"], "does not answer this question"),
        (["rare", "--times", "0"], "--times 0"),
        (["rare", "--at-most", "few"], "--at-most"),
        (["backtest", "--hide", "1"], "--hide"),
    ],
)
def test_bad_input(cli, args, words):
    done = cli(*args, "corbet")
    assert (done.exit_code, done.stdout) == (2, "")
    assert words in done.stderr
