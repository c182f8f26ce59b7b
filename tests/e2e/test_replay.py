import os
import pty
import random
import subprocess

from harness import CUTOFFD, DAY, ROOT
from harness.configs import monitor, simulated_monitor
from harness.daemon import cutoffd, row

NOW = 1_700_000_000
EXAMPLE = ROOT / "config/examples/simulated.yaml"
CLEAN = "id,timestamp,score,label\n1,2023-11-01,0.9,1\n2,2023-11-02,0.3,1\n3,2023-11-02,0.5,0\n"


def simulate(*options):
    return cutoffd("simulate", "--end", NOW, "--duration", "9d", "--rate", 0.05, *options).stdout


def test_simulate_is_seeded():
    assert simulate() == simulate() != simulate("--seed", 2)


def test_format_compression_row_order_and_layout_change_nothing(replay, tmp_path):
    config = simulated_monitor()
    simulate("--scores", tmp_path / "s.csv.gz", "--labels", tmp_path / "l.csv")
    expected = replay(config, tmp_path / "s.csv.gz", labels=[tmp_path / "l.csv"])
    assert expected["counts"]["labels"] > 30_000
    lines = simulate().splitlines()
    random.Random(1).shuffle(lines)
    assert replay(config, "-", input="\n".join(lines)) == expected


def test_a_bad_row_is_counted_with_its_line_and_the_rest_is_kept(tmp_path):
    (tmp_path / "s.csv").write_text(CLEAN.replace("2,", "two,cells\n2,", 1))
    done = cutoffd("replay", "-c", EXAMPLE, "--scores", tmp_path / "s.csv")
    assert "s.csv:3, as malformed" in done.stderr
    assert "3 scores" in done.stdout
    assert "1 rejected as malformed" in done.stdout


def test_now_leaves_out_later_events_and_undated_labels_follow_their_scores(replay):
    scores = [{"id": n, "timestamp": NOW - n * 20 * DAY, "score": 0.9} for n in range(4)]
    undated = [{"id": n, "label": 1} for n in (0, 2, 3, "stranger")]
    too_new = {"id": 1, "label": 1, "timestamp": NOW}
    config = monitor(windows={"quality": ["90d"]})
    report = replay(config, scores, "--now", NOW - DAY, labels=[[*undated, too_new]])
    counts = report["counts"]
    assert (counts["scores"], counts["labels"], counts["unmatched_labels"]) == (3, 3, 1)
    assert (report["clock"], row(report["quality"])["positives"]) == (NOW - DAY, 2)


def test_each_source_has_its_file_and_the_later_one_wins(replay):
    sources = [{"topic": "reviews"}, {"topic": "chargebacks", "every_record": "positive"}]
    config = monitor(labels={"sources": sources})
    scores = [{"id": 1, "timestamp": NOW - DAY, "score": 0.9}]
    files = [[{"id": 1, "timestamp": NOW, "label": 0}], [{"id": 1}]]
    assert row(replay(config, scores, labels=files)["quality"], window="7d")["positives"] == 1
    assert "give one file for each" in replay(config, scores, labels=files[:1], status=2)


def test_progress_shows_only_on_a_terminal(tmp_path):
    simulate("--scores", tmp_path / "s.jsonl")
    command = ["replay", "-c", EXAMPLE, "--scores", tmp_path / "s.jsonl"]
    assert cutoffd(*command).stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run([CUTOFFD, *command], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(terminal)
    os.close(screen)
    assert "s.jsonl: 32768 records" in shown
    assert "replaying" in shown
