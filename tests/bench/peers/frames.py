"""One file's figures by pandas, with scikit-learn or with NannyML."""

import json
import sys

import pandas as pd


def scikit_learn(frame: pd.DataFrame) -> dict[str, float]:
    from sklearn import metrics

    score, label = frame.score.to_numpy(), frame.label.to_numpy()
    fpr, tpr, _ = metrics.roc_curve(label, score)
    positives = label.sum()
    return {
        "roc_auc": metrics.auc(fpr, tpr),
        "average_precision": metrics.average_precision_score(label, score),
        "brier": metrics.brier_score_loss(label, score),
        "least_cost": (fpr * (len(label) - positives) + 19 * (1 - tpr) * positives).min(),
    }


def nannyml(frame: pd.DataFrame) -> dict[str, float]:
    from nannyml import PerformanceCalculator

    names = ["roc_auc", "average_precision"]
    calculator = PerformanceCalculator(
        names,
        y_true="label",
        y_pred_proba="score",
        problem_type="classification_binary",
        chunk_number=1,
    )
    result = calculator.fit(frame.head(10_000)).calculate(frame).filter(period="analysis").to_df()
    return {name: float(result[name]["value"].iloc[0]) for name in names}


if __name__ == "__main__":
    peer = {"scikit-learn": scikit_learn, "NannyML": nannyml}[sys.argv[1]]
    print(
        json.dumps(
            peer(pd.read_csv(sys.argv[2], usecols=["score", "label"], dtype={"label": "int8"}))
        )
    )
