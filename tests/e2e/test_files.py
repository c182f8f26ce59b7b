"""Files as people save them give the figures of a clean one, or a message that names the cause."""

import csv
import gzip
import io
import json
from datetime import UTC, datetime

import pytest
import yaml

from harness.configs import monitor
from harness.daemon import cutoffd, row

ROWS = [
    (
        f"t{n}",
        datetime(2026, 3, 1 + n, n % 24, 15, tzinfo=UTC),
        (n * 37 % 100) / 100,
        n % 3 // 2,
        997.25 + 3 * n,
    )
    for n in range(28)
]


def saved(
    separator=",", number=str, date="%Y-%m-%d %H:%M:%S", header=str, end="\n", above="", index=False
):
    table = [[header(name) for name in ("id", "timestamp", "score", "label", "amount")]]
    table += [[i, t.strftime(date), number(s), y, number(a)] for i, t, s, y, a in ROWS]
    if index:
        table = [[n - 1 if n else "", *cells] for n, cells in enumerate(table)]
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator=end).writerows(table)
    return (above + out.getvalue()).encode()


def german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


FORMS = {
    "excel in germany": saved(";", german, "%d.%m.%Y %H:%M", end="\r\n", above="\ufeff"),
    "quoted decimal commas": saved(number=german),
    "excel in america": saved(number="{:,}".format, date="%-m/%-d/%Y %-I:%M %p"),
    "day first": saved("\t", date="%d/%m/%Y %H:%M"),
    "month names": saved(date="%d %b %Y %H:%M"),
    "title and old line ends": saved(end="\r", above="Export; March\r\r"),
    "excel's month names": saved(date="%d-%b-%y %H:%M"),
    "percent": saved(number=lambda n: f"{100 * n:.0f}%" if n < 1 else n),
    "header case and index": saved(header=lambda name: f" {name.upper()} ", index=True),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_as_a_clean_one(replay, tmp_path, form):
    (clean := tmp_path / "clean.csv").write_bytes(saved())
    (path := tmp_path / "saved.csv").write_bytes(FORMS[form])
    costs = {"false_positive": 1, "false_negative": {"per_amount": 1}}
    config = monitor(
        scores={"fields": {"amount": "amount"}},
        operating_points={"p": {"threshold": 0.5, "costs": costs}},
    )
    assert replay(config, path) == replay(config, clean)
    figures = [
        cutoffd("evaluate", p, "--cost-fn-per-amount", 1, "--json").stdout for p in (path, clean)
    ]
    assert figures[0] == figures[1]
    [drafted] = yaml.safe_load(cutoffd("init", path, "--unlabeled", "unknown").stdout)["monitors"]
    month = row(replay(drafted, path)["quality"], window="30d", basis="observed")
    assert month["roc_auc"] == json.loads(figures[1])["roc_auc"]


CLEAN = "id,timestamp,score,label\n1,2023-11-01,0.9,1\n2,2023-11-02,0.3,1\n3,2023-11-02,0.5,0\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("id,timestamp,score", "ID, Timestamp ,Score"),
        "\ufeff" + CLEAN.rstrip(),
        "Scores, November\n\n" + CLEAN,
        CLEAN.replace("0.9", '"0.9"'),
        CLEAN.replace("-", ""),
        CLEAN.replace("3,2023-11-02,0.5,0", "label,score,id,timestamp\n0,0.5,3,2023-11-02"),
        CLEAN.replace("2,2023-11-02,0.3,1", "2,2023-11-02,0.3,\n2.0,2023-11-02,NaN,1"),
        CLEAN.replace("\n", ",shop\n")
        .replace("9,1,shop", '9,1,"Best" Shop')
        .replace("0,shop", '0,Cafe "Roma"')
        .replace("0.9", '"0.9"'),
        CLEAN.replace("\n1,", '\n"a, b, c, d\ne",'),
        CLEAN.replace("\n1,", "\nq7ZkE+xA,"),
    ],
)
def test_a_csv_as_people_save_it_reads_like_a_clean_one(replay, tmp_path, text):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (tmp_path / "saved.csv").write_bytes(text.encode())
    assert replay(monitor(), tmp_path / "saved.csv") == replay(monitor(), tmp_path / "clean.csv")


def test_a_cell_that_is_no_number_or_date_does_not_change_how_the_others_are_read(replay, tmp_path):
    times = [f"{1 + n // 700:02}/03/2026" for n in range(10_000)]
    times[6000] = ""
    scores = ['"timeout, retry"', *["3.289"] * 9999]
    rows = (
        f"{n},{time},{score}\n" for n, (time, score) in enumerate(zip(times, scores, strict=True))
    )
    (path := tmp_path / "saved.csv").write_text("id,timestamp,score\n" + "".join(rows))
    config = {"name": "m", "scores": {"scale": "raw", "range": [0, 4]}}
    assert replay(config, path)["counts"]["scores"] == 9998


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (CLEAN.replace("score", "p").encode(), 2, "no column 'score'; its columns are id, time"),
        (CLEAN.replace("0.3", '"0.3').encode(), 1, ":3: a quote opens here and is never closed"),
        (
            CLEAN.replace("\n1,", '\n"1,').replace("\n3,", '\n3",').encode(),
            1,
            ":2: a quote opens here and takes in the rows up to line 4",
        ),
        (gzip.compress(CLEAN.encode())[:-12], 1, "the gzip data is cut off"),
        (b'[{"id": 1}]', 2, "is a JSON array"),
        (b"id,timestamp,score\na,03/04/2026,0.5\n", 2, "whether the day or the month comes first"),
        (b"id,timestamp,score\na,26-12-10,0.5\n", 2, "whether the year comes first or last"),
        (b"id;timestamp;score\na;2026-03-04;1,234\n", 2, "a decimal mark or groups thousands"),
        (b"id,timestamp,score\n4.00001E+15,2026-03-04,0.5\n", 2, "dropped most of its digits"),
        (b"id,timestamp,score\na,1.79686E+12,0.5\n", 2, "dropped most of its digits"),
    ],
    ids=[
        "column",
        "quote",
        "stray quotes",
        "gzip",
        "array",
        "day",
        "year",
        "number",
        "rounded id",
        "rounded time",
    ],
)
def test_an_unusable_file_is_an_error_that_names_the_cause(
    replay, tmp_path, content, status, message
):
    (tmp_path / "file").write_bytes(content)
    assert message in replay(monitor(), tmp_path / "file", status=status)
