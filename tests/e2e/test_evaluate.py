import json
import random

import numpy as np
import pytest
from scipy.special import logit
from sklearn import metrics
from sklearn.datasets import load_breast_cancer
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from harness.daemon import cutoffd
from harness.regret import Model

TEN = {"score": [0.95, 0.85, 0.7, 0.45, 0.2, 0.8, 0.6, 0.35, 0.25, 0.1], "label": [1] * 5 + [0] * 5}


@pytest.fixture
def table(tmp_path):
    def write(columns, name="table.csv"):
        rows = [columns, *zip(*(np.asarray(c).tolist() for c in columns.values()), strict=True)]
        (tmp_path / name).write_text("".join(",".join(map(str, r)) + "\n" for r in rows))
        return tmp_path / name

    return write


def evaluate(path, *options):
    return json.loads(cutoffd("evaluate", path, "--json", *options).stdout)


def point(path, *options):
    return evaluate(path, *options)["points"]["default"]


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9)


def check_against_scikit_learn(figures, y, score, weight, threshold):
    weighted = {"sample_weight": weight}
    assert figures["roc_auc"] == close(metrics.roc_auc_score(y, score, **weighted))
    assert figures["partial_auc"] == close(metrics.roc_auc_score(y, score, max_fpr=0.1, **weighted))
    assert figures["average_precision"] == close(
        metrics.average_precision_score(y, score, **weighted)
    )
    probabilities = score.min() >= 0 and score.max() <= 1
    brier = close(metrics.brier_score_loss(y, score, **weighted)) if probabilities else None
    assert figures["brier"] == brier
    cut = figures["points"]["default"]["deployed"]
    cells = metrics.confusion_matrix(y, score >= threshold, **weighted).ravel()
    assert [cut[cell] for cell in ("tn", "fp", "fn", "tp")] == close(cells)
    fpr, tpr, thresholds = metrics.roc_curve(y, score, drop_intermediate=False, **weighted)
    for name, expected in ("threshold", thresholds), ("fpr", fpr), ("recall", tpr):
        np.testing.assert_allclose(figures["curve"][name], expected[1:], rtol=0, atol=1e-9)
    youden = figures["points"]["default"]["optimal"]["youden"]
    assert youden["recall"] - youden["fpr"] == close((tpr - fpr).max())


def test_a_worked_example(table):
    figures = evaluate(table(TEN), "--steps", 11)
    assert (figures["roc_auc"], figures["roc_auc_error_bound"]) == (0.72, 0)
    curve = figures["curve"]
    at = dict(zip(curve["threshold"], zip(curve["fpr"], curve["recall"], strict=True), strict=True))
    assert (at[0.9], at[0.7], at[0.1]) == ((0, 0.2), (0.2, 0.6), (1, 1))
    for fp, fn, threshold in (1, 19, 0.05), (1, 1, 0.5), (19, 1, 0.95):
        optimal = point(table(TEN), "--cost-fp", fp, "--cost-fn", fn)["optimal"]
        assert (optimal["analytic"]["threshold"], optimal["recommended"]) == (threshold, None)


def test_precision_depends_on_prevalence(table):
    counts = [400, 100, 380, 9120]
    columns = {"score": np.repeat([0.9, 0.1] * 2, counts), "label": np.repeat([1, 1, 0, 0], counts)}
    cut = point(table(columns))["deployed"]
    assert (cut["recall"], cut["fpr"], cut["precision"]) == (0.8, 0.04, 400 / 780)


@pytest.mark.parametrize("transform", [logit, np.sqrt, lambda p: 1e300 * p - 5, lambda p: p**50])
def test_a_rising_transform_leaves_auc_as_it_was(table, transform):
    assert evaluate(table(TEN | {"score": transform(np.array(TEN["score"]))}))["roc_auc"] == 0.72


@pytest.mark.parametrize(
    ("name", "column", "weight"),
    [
        ("asah.csv", "score", None),
        ("asah.csv", "score_ndka", None),
        ("asah.csv", "score_wfns", None),
        ("rocr_hiv_svm.csv", "score", None),
        ("ulb_fraud_subset.csv", "score", None),
        ("ulb_fraud_subset.csv", "score", "weight"),
        ("sba_loans.csv", "score", None),
        ("hotel_cancellations.csv.gz", "score", None),
        ("handbook_fraud_simulated.csv.gz", "score", None),
    ],
)
def test_public_data_agrees_with_scikit_learn(reference_data, name, column, weight):
    used = [column, "label", *([weight] if weight else [])]
    data = np.genfromtxt(reference_data / name, delimiter=",", names=True, usecols=used)
    options = ["--score", column, "--curve", "--threshold", 0.205]
    figures = evaluate(reference_data / name, *options, *(["--weight", weight] if weight else []))
    weights = data[weight] if weight else None
    check_against_scikit_learn(figures, data["label"], data[column], weights, 0.205)


def test_the_interval_agrees_with_proc(reference_data):
    expected = json.loads((reference_data / "expected.json").read_text())["sets"]["asah.csv"]
    for column in "score", "score_ndka", "score_wfns":
        delong = expected.get(column, expected)["delong"]
        figures = evaluate(reference_data / "asah.csv", "--score", column)
        assert figures["roc_auc_standard_error"] ** 2 == pytest.approx(delong["variance"], rel=1e-9)
        assert figures["roc_auc_interval"] == close(delong["ci95"])


def test_scikit_learns_edge_cases(reference_data, table):
    for case in json.loads((reference_data / "sklearn_edge_cases.json").read_text())["cases"]:
        weight = case["weight"] or [1] * len(case["label"])
        path = table({"score": case["score"], "label": case["label"], "weight": weight})
        if not case["label"]:
            assert "has no rows" in cutoffd("evaluate", path, status=1).stderr
            continue
        figures = evaluate(path, "--weight", "weight", "--curve")
        expected = case["expected"]
        # Where scikit-learn gives NaN, a stand-in or an error, the figure is undefined.
        defined = isinstance(expected["roc_auc"], float)
        assert figures["roc_auc"] == (close(expected["roc_auc"]) if defined else None), case["name"]
        precision = close(expected["average_precision"]) if figures["positives"] else None
        assert figures["average_precision"] == precision, case["name"]
        if defined:
            for ours, theirs in ("threshold", "thresholds"), ("tp", "tp"), ("fp", "fp"):
                assert figures["curve"][ours] == close(expected["counts"][theirs]), case["name"]


def test_a_breast_cancer_model_at_1001_steps(table):
    x, y = load_breast_cancer(return_X_y=True)
    score = LogisticRegression().fit(x[:, :2], y).predict_proba(x[:, :2])[:, 1]
    path = table({"score": score, "label": y})
    check_against_scikit_learn(evaluate(path, "--curve"), y, score, None, 0.5)
    curve = evaluate(path, "--steps", 1001)["curve"]
    assert curve["threshold"] == [n / 1000 for n in range(1000, -1, -1)]
    for threshold, tp, fp in zip(curve["threshold"], curve["tp"], curve["fp"], strict=True):
        assert [fp, tp] == metrics.confusion_matrix(y, score >= threshold)[:, 1].tolist()


def test_the_calibration_fits_agree_with_scikit_learn(tmp_path):
    Model(score="odds x3").write(tmp_path / "t.csv", 1000, np.random.default_rng(1))
    data = np.genfromtxt(tmp_path / "t.csv", delimiter=",", names=True)
    y, score = data["label"], data["score"]
    figures = evaluate(tmp_path / "t.csv", "--cost-fn", 19)
    fitted = LogisticRegression(C=1e9, tol=1e-9).fit(logit(score)[:, None], y)
    platt = figures["calibration"]["platt"]
    assert platt["slope"] == pytest.approx(fitted.coef_[0, 0], abs=0.01)
    assert platt["intercept"] == pytest.approx(fitted.intercept_[0], abs=0.02)
    calibrated = figures["points"]["default"]["optimal"]["calibrated"]["threshold"]
    assert fitted.predict_proba([[logit(calibrated)]])[0, 1] == pytest.approx(0.05, abs=0.001)
    bands = figures["calibration"]["isotonic"]
    isotonic = IsotonicRegression().fit(score, y).predict([band["from"] for band in bands])
    assert [band["observed"] for band in bands] == close(isotonic)
    tenths = np.array_split(np.argsort(score), 10)
    gap = np.mean([abs(y[rows].mean() - score[rows].mean()) for rows in tenths])
    assert figures["calibration_error"] == close(gap)


def test_intervals_cover_the_truth_under_uneven_weights(table):
    chance = np.random.default_rng(3)
    covered = 0
    for _ in range(200):
        z = np.r_[chance.normal(1.5, 1, 600), chance.normal(size=600)]
        # One in ten of the high scores is kept, and stands for ten.
        kept = (z < 1) | (chance.random(len(z)) < 0.1)
        columns = {"score": z, "label": np.arange(len(z)) < 600, "w": np.where(z < 1, 1, 10)}
        path = table({name: values[kept] for name, values in columns.items()})
        low, high = evaluate(path, "--weight", "w")["roc_auc_interval"]
        covered += low <= 0.8555778 <= high
    assert 180 <= covered <= 198


def test_limits_are_met_at_least_cost_or_found_unreachable(table):
    chance = np.random.default_rng(4)
    y = chance.random(3000) < 0.1
    score = np.round(chance.normal(1.5 * y), 2)
    amount = chance.integers(1, 100, len(y))
    path = table({"score": score, "label": y, "amount": amount})
    cuts = [
        {"t": t, "tp": y[score >= t].sum(), "fp": (~y[score >= t]).sum()}
        | {"cost": 3 * (~y[score >= t]).sum() + (2 + amount[y & (score < t)]).sum()}
        for t in sorted(set(score), reverse=True)
    ]
    costs = ["--cost-fp", 3, "--cost-fn", 2, "--cost-fn-per-amount", 1]
    for option, value, meets in [
        ("--min-recall", 0.95, lambda c: c["tp"] / y.sum() >= 0.95),
        ("--min-precision", 0.5, lambda c: c["tp"] >= c["fp"]),
        ("--max-fpr", 0.05, lambda c: c["fp"] / (~y).sum() <= 0.05),
        ("--max-flagged", 200, lambda c: c["tp"] + c["fp"] <= 200),
    ]:
        optimal = point(path, *costs, option, value)["optimal"]
        best = min(filter(meets, cuts), key=lambda c: c["cost"])
        cut = optimal["constrained"]
        assert (cut["threshold"], cut["cost"]) == (best["t"], best["cost"])
        assert cut["amount_recall"] == close(
            amount[y & (score >= best["t"])].sum() / amount[y].sum()
        )
        assert meets(optimal["recommended"])
        assert optimal["analytic"] is optimal["calibrated"] is None

    near = [c["t"] for c in cuts if c["cost"] <= 1.01 * min(c["cost"] for c in cuts)]
    free = point(path, *costs)
    near.append(free["optimal"]["recommended"]["threshold"])
    assert free["near_optimal"] == {"lowest": min(near), "highest": max(near)}

    both = [*costs, "--min-recall", 0.9, "--min-precision", 0.9]
    missed = point(path, *both)
    assert missed["optimal"]["constrained"] is missed["optimal"]["recommended"] is None
    precision = max(c["tp"] / (c["tp"] + c["fp"]) for c in cuts if c["tp"] / y.sum() >= 0.9)
    assert missed["limits_missed"]["best"]["min_precision"] == close(precision)
    assert "the model is the problem" in cutoffd("evaluate", path, *both).stdout


def test_a_saving_is_measured_on_the_test_file_when_there_is_one(tmp_path):
    chance = np.random.default_rng(5)
    for name in "train.csv", "test.csv":
        Model().write(tmp_path / name, 200, chance)
    figures = evaluate(tmp_path / "train.csv", "--cost-fn", 19, "--test", tmp_path / "test.csv")
    chosen = figures["points"]["default"]
    test = np.genfromtxt(tmp_path / "test.csv", delimiter=",", names=True)

    def cost(threshold):
        return np.where(test["score"] >= threshold, 1 - test["label"], 19 * test["label"]).sum()

    assert figures["validation"] == "test_file"
    assert chosen["held_out_saving"] == cost(0.5) - cost(
        chosen["optimal"]["recommended"]["threshold"]
    )
    assert "cross-fitted" in cutoffd("evaluate", tmp_path / "train.csv").stdout


@pytest.mark.parametrize(
    ("model", "most_of_cheapest"),
    [
        (Model(prevalence=0.05), 0.5),
        (Model(prevalence=0.05, score="odds x3"), 0.5),
        (Model(prevalence=0.05, score="raw skewed"), 0.5),
        (Model(prevalence=0.05, per_amount=True), 1),
    ],
    ids=["calibrated", "odds x3", "raw", "per amount"],
)
def test_the_recommended_threshold_has_little_regret(tmp_path, model, most_of_cheapest):
    few = model.mean_regrets(tmp_path, 500, 60, seed=1)
    assert few["evaluate", "recommended"] < 0.01
    assert few["evaluate", "recommended"] <= most_of_cheapest * few["evaluate", "empirical"]
    assert model.mean_regrets(tmp_path, 5000, 6, seed=1)["evaluate", "recommended"] < 0.002


def test_warnings_come_when_they_should_and_not_otherwise(tmp_path):
    def warnings(model, *options):
        model.write(tmp_path / "t.csv", 500, np.random.default_rng(6))
        text = cutoffd("evaluate", tmp_path / "t.csv", *options).stdout
        return " ".join(line for line in text.splitlines() if line.startswith("Warning"))

    assert warnings(Model(prevalence=0.2)) == ""
    assert "Positives are rare" in warnings(Model())
    assert "Calibration is poor" in warnings(Model(prevalence=0.2, score="odds x3"))
    assert "probably swapped" in warnings(Model(prevalence=0.2), "--positive", 0)
    assert "taken as raw" in warnings(Model(prevalence=0.2, score="raw"))


def test_labels_that_are_not_plain_need_naming(table):
    path = table({"score": [0.9, 0.3, 0.5, 0.1], "label": ["fraud", "Fraud", "legit", "legit"]})
    for options in [], ["--positive", "frod"]:
        assert "'fraud', 'legit'" in cutoffd("evaluate", path, *options, status=2).stderr
    assert evaluate(path, "--positive", "FRAUD")["roc_auc"] == 0.75


def test_rows_without_a_score_or_label_are_skipped_and_order_does_not_matter(table, tmp_path):
    columns = {"score": [*TEN["score"], "", "NaN", 0.5], "label": [*TEN["label"], 1, 0, "NA"]}
    figures = evaluate(table(columns))
    assert (figures["rows"], figures["skipped"], figures["roc_auc"]) == (10, 3, 0.72)

    Model().write(tmp_path / "t.csv", 100, np.random.default_rng(7))
    header, *lines = (tmp_path / "t.csv").read_text().splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    shuffled = cutoffd("evaluate", "-", "--json", input=header + "".join(lines))
    assert json.loads(shuffled.stdout) == evaluate(tmp_path / "t.csv")
