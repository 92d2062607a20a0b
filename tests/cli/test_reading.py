import gzip
import json
import shlex
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def rows(result):
    assert result.exit_code == 0, result.output
    return {row["sample"]: row for row in json.loads(result.stdout)["rows"]}


def test_standard_input(cli):
    content = gzip.compress(b"species,n\noak,3\nash,1\n")
    assert rows(cli("describe", "-", "--format", "json", stdin=content))["sample"]["size"] == 4


def test_bundled_data(cli):
    assert rows(cli("describe", "corbet", "--format", "json"))["corbet"]["species"] == 620
    filtered = rows(cli("describe", "corbet", "--min-count", 2, "--format", "json"))
    assert filtered["corbet"]["species"] == 502
    assert "--by does not apply" in cli("describe", "corbet", "--by", "site").stderr


def test_options_reach_the_reader(cli):
    command = "describe", EXAMPLES / "plots.csv", "--format", "json"
    assert rows(cli(*command))["ridge"]["units"] == 12
    assert "--no-incidence" in cli(*command).stderr
    assert rows(cli(*command, "--no-incidence"))["ridge"]["units"] is None
    assert list(rows(cli(*command, "--where", "site=valley"))) == ["valley"]
    assert list(rows(cli(*command, "--by", "none"))) == ["sample"]


def test_the_option_in_a_message_settles_the_matter(cli):
    table = ",north,south\noak,3,1\nash,1,0\nelm,1,2\n"
    refused = cli("describe", "-", stdin=table)
    assert refused.exit_code == 2
    lines = refused.stderr.splitlines()
    at = next(at for at, line in enumerate(lines) if "2 samples, 3 species, 8 individuals" in line)
    program, *command = shlex.split(lines[at + 1])
    assert program == "unseen"
    assert list(rows(cli(*command, "--format", "json", stdin=table))) == ["north", "south"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "no file 'nowhere.csv'"),
        ([EXAMPLES / "plots.csv", "--memory", "lots"], "--memory lots"),
        ([EXAMPLES / "plots.csv", "--where", "site"], "COLUMN=VALUE"),
        ([EXAMPLES / "plots.csv", "--layout", "pivot"], "--layout pivot is unknown"),
        ([EXAMPLES / "library.hist", "--incidence"], "--incidence does not apply"),
    ],
)
def test_bad_input(cli, arguments, message):
    result = cli("describe", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("population", ["2000000", "2e6", "2,000,000"])
def test_sampling_and_population(cli, population):
    flags = "--sampling", "clumped", "--population", population
    [sample] = json.loads(cli("count", "corbet", *flags).stdout)["samples"]
    assert (sample["sampling"], sample["population"]) == ("clumped", 2_000_000)
