"""The Grafana dashboards, against Grafana's published types and a real Prometheus."""

import enum
import importlib
import json
import re
import time
import types
import typing
import urllib.error
from urllib.parse import urlencode, urlsplit

import pytest
from grafana_foundation_sdk.models import dashboard, prometheus

from harness import ROOT, fetch, free_port, running, wait_for
from harness.daemon import write_config

DASHBOARDS = sorted((ROOT / "deploy/grafana/dashboards").glob("*.json"))
each_dashboard = pytest.mark.parametrize("path", DASHBOARDS, ids=lambda path: path.stem)
# The types leave an annotation's query to its data source, and have none for Prometheus's.
ANNOTATION_QUERY = {"expr", "step", "titleFormat", "textFormat", "useValueForTime"}


def conforms(value, kind):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return any(conforms(value, choice) for choice in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin is list:
        return isinstance(value, list) and all(conforms(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(conforms(v, arguments[1]) for v in value.values())
    if issubclass(kind, enum.Enum):
        return value in [member.value for member in kind]
    if kind.__name__ == "Dataquery":
        kind = prometheus.Dataquery
    if not hasattr(kind, "to_json"):
        return isinstance(value, int | float if kind is float else kind)
    members = {
        n.removesuffix("_val").replace("_", ""): k for n, k in typing.get_type_hints(kind).items()
    }
    return isinstance(value, dict) and all(
        key.lower() in members and conforms(member, members[key.lower()])
        for key, member in value.items()
    )


@each_dashboard
def test_a_dashboard_has_grafanas_types(path):
    board = json.loads(path.read_text())
    for annotation in board["annotations"]["list"]:
        for key in ANNOTATION_QUERY:
            annotation.pop(key, None)
    headings = re.findall(r"^## (.*)", (ROOT / "docs/runbooks.md").read_text(), re.MULTILINE)
    runbooks = {heading.lower().replace(" ", "-") for heading in headings}
    for panel in board["panels"]:
        own = importlib.import_module(f"{dashboard.__package__}.{panel['type'].replace('-', '')}")
        assert conforms(panel, dashboard.Panel), panel["title"]
        assert conforms(panel["options"], own.Options), panel["title"]
        if custom := panel["fieldConfig"]["defaults"].get("custom"):
            assert conforms(custom, own.FieldConfig), panel["title"]
        assert panel["description"]
        assert panel["fieldConfig"]["defaults"]["unit"]
        assert {link["url"].split("#runbook-")[1] for link in panel.get("links", [])} <= runbooks
    assert conforms(board, dashboard.Dashboard)
    board["panels"][0]["gridPos"]["width"] = 3
    assert not conforms(board, dashboard.Dashboard)


@pytest.fixture(scope="module")
def ask(told, tmp_path_factory):
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    job = {"job_name": "cutoffd", "static_configs": [{"targets": [urlsplit(told.url).netloc]}]}
    config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
    command = ["prometheus", f"--config.file={write_config(folder / 'config.yml', config)}"]
    command += [f"--storage.tsdb.path={folder}/data", f"--web.listen-address={address}"]

    def query(expression):
        url = (
            f"http://{address}/api/v1/query?{urlencode({'query': expression, 'time': time.time()})}"
        )
        return json.loads(fetch(url))["data"]["result"]

    def scraped_twice():
        try:
            return query("rate(cutoffd_scores_total[1m])")
        except urllib.error.URLError:
            return False

    with running(folder / "log", *command):
        wait_for(scraped_twice, "Prometheus")
        # This point flags so few that its advice comes after the story's.
        wait_for(lambda: query('cutoffd_matching_threshold{point="decline"}'), "the last advice")
        yield query


@each_dashboard
def test_every_query_returns_data_from_the_demo(ask, path):
    board = json.loads(path.read_text())
    values = {"__rate_interval": "1m"}

    def filled(expression):
        return re.sub(r"\$(\w+)", lambda found: values[found[1]], expression)

    for variable in (v for v in board["templating"]["list"] if v["type"] == "query"):
        series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        options = sorted({found["metric"][label] for found in ask(filled(series))})
        default = variable.get("current", {"value": options[0]})["value"]
        assert default in [*options, "$__all"]
        values[variable["name"]] = "|".join(options) if default == "$__all" else default
    queries = board["annotations"]["list"] + [t for p in board["panels"] for t in p["targets"]]
    assert [query["expr"] for query in queries if not ask(filled(query["expr"]))] == []
