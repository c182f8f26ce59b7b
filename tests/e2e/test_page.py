"""The web page and the saved reports, in headless Chromium."""

import json
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from harness import DAY, fetch
from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config

MARKUP = '</script><img src=x onerror="document.title=1">&amp;'
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a page, and checks at the end that it logged nothing and asked nobody else."""
    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    complaints = []
    context.on("console", lambda message: complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(error.error))

    def open_page(url):
        page = context.new_page()
        home = url.partition("?")[0].partition("#")[0]
        page.on("request", lambda r: r.url.startswith(home) or complaints.append(r.url))
        page.goto(url)
        page.wait_for_selector("#running")
        return page

    yield open_page
    context.close()
    assert complaints == []


def number(page, selector):
    return float(re.sub("[,%]", "", page.inner_text(selector)))


def point_at(page, figure, x, y):
    canvas = page.locator(f"#{figure} canvas")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)


def cut_at(answer, threshold):
    place = answer["curve"]["threshold"].index(threshold)
    return {name: column[place] for name, column in answer["curve"].items()}


def test_the_demo_tells_its_story(told, visit):
    assert re.search("1. The model is healthy.*2. A retrained.*3. threshold_stale", told.log, re.S)
    retrained = told.report()["changes"][0]["time"]
    assert all(e["since"] > retrained for e in told.report()["alerts"] if e["until"] is None)
    # Four times the odds of 0.05 is 0.174.
    assert 0.1 < float(re.search(r"at a threshold of ([\d.]+),", told.log)[1]) < 0.3
    page = visit(told.url + "/")
    expect(page.locator("#status")).to_contain_text("would flag as many as before")
    expect(page.locator("#advice .big")).to_contain_text("Change to 0.")
    metrics = told.metrics()
    assert metrics.get("cutoffd_advice", point="review", action="change") == 1
    assert metrics.get("cutoffd_advice", point="review", action="keep") == 0
    assert 0.1 < metrics.get("cutoffd_advised_threshold", point="review") < 0.3
    page.click("#status a[href='#runbook-threshold_stale']")
    expect(page.locator("#runbook-threshold_stale p").first).to_be_visible()


def test_hovering_and_dragging_show_the_apis_numbers(told, visit):
    # Mature events get hardly any more labels, so these figures stand still.
    page = visit(told.url + "/?basis=mature&window=7d")

    def api(costs=""):
        view = row(told.report()["quality"], window="7d", basis="mature")
        span = f"basis=mature&from={view['start']}&to={view['end']}"
        return json.loads(told.get(f"/api/v1/curve?{span}{costs}"))

    answer = api()
    assert f"AUC {answer['roc_auc']:.3f}" in page.inner_text("#roc figcaption")
    assert number(page, "#running .big") == 0.05
    assert number(page, "#fp") == pytest.approx(
        answer["points"]["review"]["deployed"]["fp"], rel=2e-3
    )

    point_at(page, "roc", 0.3, 0.1)
    tip = page.inner_text("#roc .tip")
    threshold, tpr, fpr = map(
        float, re.search(r"Threshold (\S+)\nTPR (\S+)%\nFPR (\S+)%", tip).groups()
    )
    cut = cut_at(answer, threshold)
    assert (tpr, fpr) == pytest.approx((100 * cut["recall"], 100 * cut["fpr"]), rel=6e-3)

    page.mouse.down()
    point_at(page, "roc", 0.18, 0.4)
    page.mouse.up()
    dragged = float(page.input_value("#threshold"))
    assert dragged > 0.05 > threshold
    cut = cut_at(answer, dragged)
    shown = {"#tp": cut["tp"], "#fp": cut["fp"], "#total-cost": cut["cost"]}
    shown |= {"#flags": cut["flagged_per_day"], "#precision": 100 * cut["precision"]}
    for selector, expected in shown.items():
        assert number(page, selector) == pytest.approx(expected, rel=6e-3, abs=0.5), selector

    page.fill("#cost_fn", "200")
    dearer = api("&cost_fn=200")
    assert number(page, "#total-cost") == pytest.approx(cut_at(dearer, dragged)["cost"], rel=5e-3)
    expect(page.locator("#recommended h2")).to_have_text("Recommended")
    recommended = dearer["points"]["review"]["optimal"]["recommended"]["threshold"]
    assert number(page, "#recommended .big") == pytest.approx(recommended, rel=0.05)

    page.press("#slider", "ArrowLeft")
    lowered = float(page.input_value("#threshold"))
    assert lowered < dragged
    page.select_option("#segment", "country=BR")
    page.wait_for_url(re.compile("segment="))
    kept = {"basis": "mature", "window": "7d", "cost_fn": "200", "segment": "country=BR"}
    assert parse_qs(urlsplit(page.url).query) == {k: [v] for k, v in kept.items()} | {
        "threshold": [f"{lowered:g}"]
    }
    assert visit(page.url).input_value("#segment") == "country=BR"


def test_a_figure_that_does_not_exist_says_why(told, visit):
    page = visit(told.url + "/?basis=observed")
    assert "silence means legitimate only after maturity" in page.inner_text("#notes")
    expect(page.locator("#roc")).to_be_hidden()


@pytest.mark.parametrize("ending", ["", "/"])
def test_the_page_works_behind_a_path_prefix(told, visit, ending):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = fetch(told.url + (self.path.removeprefix("/risk/cutoffd") or "/"))
            self.send_response(200)
            self.send_header("Content-Type", "text/html" if body[0] == "<" else "application/json")
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        page = visit(f"http://127.0.0.1:{proxy.server_port}/risk/cutoffd{ending}")
        expect(page.locator("#roc figcaption")).to_contain_text("AUC 0.9")
        page.close()
        proxy.shutdown()


def assert_stays_text(page):
    page.select_option("#segment", f"shop={MARKUP}")
    expect(page.locator("#notes")).to_contain_text("200 events")
    assert page.locator("img").count() == 0


def test_markup_in_a_segment_value_stays_text(broker, run, replay, visit, tmp_path):
    now = 1_700_000_000
    records = [
        {"id": n, "score": n / 400, "label": n % 3 // 2, "shop": [MARKUP, "b"][n % 2]}
        for n in range(400)
    ]
    topic = broker.create_topic()
    broker.send(topic, records)
    config = monitor(topic, topic, segments=["shop"], name=MARKUP)
    daemon = run(config)
    daemon.settled(scores=400)
    page = visit(daemon.url + "/")
    assert_stays_text(page)
    page.close()

    pictures = ["--html", tmp_path / "report.html", "--svg", tmp_path / "plots"]
    replay(config, [r | {"timestamp": now} for r in records], *pictures)
    assert_stays_text(visit((tmp_path / "report.html").as_uri()))
    assert MARKUP in "".join(ElementTree.parse(tmp_path / "plots/roc.svg").getroot().itertext())


def test_evaluate_writes_a_small_report_and_plots_of_a_large_file(visit, tmp_path):
    random = np.random.default_rng(1)
    score = random.beta(0.2, 6, 200_000)
    label = random.random(len(score)) < score
    header = '"{}",label'.format(MARKUP.replace('"', '""'))
    np.savetxt(tmp_path / "in.csv", np.c_[score, label], "%.9g", ",", header=header, comments="")
    options = ["--score", MARKUP, "--threshold", 0.2, "--cost-fn", 9, "--svg", tmp_path / "plots"]
    cutoffd("evaluate", tmp_path / "in.csv", *options, "--html", tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 600_000

    page = visit((tmp_path / "report.html").as_uri())
    assert page.inner_text("#subject") == f"{MARKUP} in in.csv"
    assert number(page, "#tp") == (label & (score >= 0.2)).sum()
    page.fill("#cost_fp", "2")
    point_at(page, "cost", 0.8, 0.5)
    page.mouse.down()
    flagged = score >= float(page.input_value("#threshold"))
    cost = 2 * (flagged & ~label).sum() + 9 * (label & ~flagged).sum()
    assert number(page, "#total-cost") == pytest.approx(cost, abs=9)

    for name in ("roc", "precision_recall", "cost"):
        svg = ElementTree.parse(tmp_path / f"plots/{name}.svg").getroot()
        assert {f"{MARKUP} in in.csv", "Deployed 0.2"} <= set(svg.itertext())
    roc = ElementTree.parse(tmp_path / "plots/roc.svg").find(".//{*}polygon").get("points")
    x, y = np.array([pair.split(",") for pair in roc.split()], float).T
    shaded = abs(np.trapezoid(y - y.max(), x)) / np.ptp(x) / np.ptp(y)
    assert shaded == pytest.approx(float(page.inner_text("#roc figcaption").split()[1]), abs=0.002)


def test_a_report_of_many_segments_stays_under_2_mb(visit, tmp_path):
    random = np.random.default_rng(2)
    score = random.random(60_000)
    table = np.c_[
        np.arange(len(score)), 1_700_000_000 + 30 * DAY * random.random(len(score)), score
    ]
    table = np.c_[table, random.random(len(score)) < score, random.integers(200, size=len(score))]
    np.savetxt(
        tmp_path / "in.csv",
        table,
        "%.10g",
        ",",
        header="id,timestamp,score,label,shop",
        comments="",
    )
    config = write_config(tmp_path / "c.yaml", {"monitors": [monitor(segments=["shop"])]})
    cutoffd("replay", "-c", config, "--scores", tmp_path / "in.csv", "--html", tmp_path / "r.html")
    assert 1_500_000 < (tmp_path / "r.html").stat().st_size < 2_000_000
    page = visit((tmp_path / "r.html").as_uri())
    assert "segments are left out" in page.inner_text("#status")
    expect(page.locator("#roc figcaption")).to_contain_text("AUC 0.83")
