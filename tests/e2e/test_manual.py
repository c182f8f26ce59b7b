"""The manual's commands, configs and links."""

import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from harness import CUTOFFD, ROOT
from harness.configs import monitor
from harness.daemon import Process, cutoffd, write_config

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@each_page
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
            anchor
        )


@each_page
def test_its_configs_are_valid(page, tmp_path, monkeypatch):
    monkeypatch.setenv("KAFKA_PASSWORD", "secret")
    for part in map(yaml.safe_load, blocks(page, "yaml")):
        own = monitor(scores={"fields": {"version": "version"}})
        config = {"monitors": [own]}
        of_monitor = own.keys() & part.keys()
        (own["labels"] if "sources" in part else own if of_monitor else config).update(part)
        config.get("kafka", {}).get("properties", {}).pop("ssl.ca.location", None)
        cutoffd("check", "--config", write_config(tmp_path / "c.yaml", config))


@pytest.fixture(scope="module")
def files(broker, tmp_path_factory):
    """What the examples take for granted."""
    folder = tmp_path_factory.mktemp("manual")
    traffic = ["simulate", "--rate", 0.01, "--fraud-rate", 0.1]
    cutoffd(*traffic, "--brokers", broker.address)
    cutoffd(
        *traffic,
        "--scores",
        "scores.csv.gz",
        "--labels",
        "labels.csv.gz",
        "--truth",
        "labeled.csv",
        cwd=folder,
    )
    for name in ("october.csv", "november.csv"):
        shutil.copy(folder / "labeled.csv", folder / name)
    (folder / "cutoffd.yaml").write_text(blocks(PAGES[0], "yaml")[0])
    return folder


@each_page
def test_its_commands_work(page, files, broker, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "config/examples", tmp_path / "config/examples")
    monkeypatch.chdir(tmp_path)

    def local(text):
        return re.sub(r"localhost:9092|127.0.0.1:19092", broker.address, text)

    for line in "".join(blocks(page, "sh")).splitlines():
        if not re.match("(build/release/)?cutoffd ", line) or line.endswith("&"):
            continue
        for config in tmp_path.rglob("*.yaml"):
            text = re.sub("^http:.*\n", "", local(config.read_text()), flags=re.MULTILINE)
            config.write_text(text + 'http: {listen: "127.0.0.1:0"}\n')
        arguments = local(line.partition(" ")[2]).replace(" > ", " --unlabeled unknown > ")
        if not arguments.startswith("run"):
            subprocess.run(f"{CUTOFFD} {arguments}", shell=True, check=True)
            continue
        daemon = Process(tmp_path / "log", *shlex.split(arguments, comments=True))
        try:
            daemon.report_when(lambda report: report["caught_up"] and report["counts"]["scores"])
        finally:
            assert daemon.stop() == 0
