"""The cutoffd binary, as a user runs it."""

import json
import re
import signal
import subprocess

import yaml
from prometheus_client.parser import text_string_to_metric_families

from harness import CUTOFFD, fetch, wait_for


def cutoffd(*arguments, status=0, **options):
    done = subprocess.run(
        [CUTOFFD, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == status, done.stderr
    return done


def write_config(path, config):
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    return path


def row(rows, **wanted):
    """The one traffic or quality row with these values, for `all` unless a segment is given."""
    wanted = {"segment": "all"} | wanted
    [found] = [r for r in rows if wanted.items() <= r.items()]
    return found


def figures(report):
    """The parts of a report that cannot depend on how events were interleaved."""
    return {key: part for key, part in report.items() if "alert" not in key and "band" not in key}


class Metrics:
    def __init__(self, text):
        self.text = text
        self.samples = [s for f in text_string_to_metric_families(text) for s in f.samples]

    def find(self, name, **labels):
        return [s for s in self.samples if s.name == name and labels.items() <= s.labels.items()]

    def get(self, name, **labels):
        """The value of the one matching series, or None if there is none."""
        found = self.find(name, **labels)
        assert len(found) <= 1, found
        return found[0].value if found else None


class Process:
    """`cutoffd run` or `cutoffd demo`, on a port of the system's choice."""

    def __init__(self, log, *arguments):
        self.log_path = log
        self.arguments = arguments
        self.start()

    def start(self, until="ready; serving", **options):
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [CUTOFFD, *self.arguments], stdout=log, stderr=log, **options
            )
        self.wait_for_log(until)
        self.url = re.search("https?://[^/ ]+(?=/metrics)", self.log)[0]

    @property
    def log(self):
        return self.log_path.read_text()

    def wait(self, condition, what, **options):
        def while_alive():
            assert self.process.poll() is None, self.log
            return condition()

        return wait_for(while_alive, what, **options)

    def wait_for_log(self, pattern):
        return self.wait(lambda: re.search(pattern, self.log), pattern, pause=0.005)

    def wait_for_metric(self, name, value):
        self.wait(lambda: self.metrics().get(name) == value, f"{name} to be {value}")

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    def get(self, path):
        return fetch(self.url + path)

    def metrics(self):
        return Metrics(self.get("/metrics"))

    def report(self, monitor=0):
        return json.loads(self.get("/api/v1/report"))["monitors"][monitor]

    def report_when(self, condition, monitor=0):
        def fulfilled():
            report = self.report(monitor)
            return condition(report) and report

        return self.wait(fulfilled, "the report")

    def settled(self, monitor=0, **counts):
        """The report once it is caught up with these counts, and no segment lags behind `all`."""

        def done(report):
            actual = report["counts"] | report["counts"]["rejected"]
            reached = all(actual[name] == count for name, count in counts.items())
            return report["caught_up"] and reached and segments_add_up(report)

        return self.report_when(done, monitor)


def segments_add_up(report):
    totals = {}
    for r in (r for r in report["quality"] if r["basis"] != "estimated"):
        sums = totals.setdefault((r["window"], r["basis"]), {})
        field = r["segment"].partition("=")[0]
        sums[field] = sums.get(field, 0) + r["events"] + r["positives"] + 2 * r["negatives"]
    return all(max(s.values()) - min(s.values()) < 1e-3 for s in totals.values())


class Daemon(Process):
    def __init__(self, folder, brokers, monitors, kafka=None, http=None, **state):
        folder.mkdir(exist_ok=True)
        self.config = {
            "kafka": {"brokers": [brokers], "group_id": folder.name} | (kafka or {}),
            "state": {"dir": str(folder / "state")} | state,
            "http": {"listen": "127.0.0.1:0"} | (http or {}),
            "monitors": monitors,
        }
        self.config_path = folder / "cutoffd.yaml"
        super().__init__(folder / "cutoffd.log", "run", "--config", self.config_path)

    def start(self, **options):
        write_config(self.config_path, self.config)
        super().start(**options)

    def reload(self):
        """Writes `self.config`, sends SIGHUP, and returns the line that the daemon logs."""
        seen = len(self.log)
        write_config(self.config_path, self.config)
        self.process.send_signal(signal.SIGHUP)
        return self.wait(lambda: re.search(".*reloaded.*\n", self.log[seen:]), "a reload")[0]
