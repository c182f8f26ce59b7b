"""The `estimated` basis on real label delays. CUTOFFD_REFERENCE_DATA names the data's folder."""

import os
import tempfile
from pathlib import Path

from harness.back_tests import HOTEL, LOANS


def beside(truth: dict, estimate: dict | None, figure: str) -> str:
    if not estimate or estimate[figure] is None:
        return f"{truth[figure]:.2f} | none"
    low, high = estimate[f"{figure}_interval"]
    missed = "" if low <= truth[figure] <= high else " ✗"
    return f"{truth[figure]:.2f} | {estimate[figure]:.2f} ({low:.2f} to {high:.2f}){missed}"


def main() -> None:
    data = Path(os.environ["CUTOFFD_REFERENCE_DATA"])
    for test in (HOTEL, LOANS):
        print(
            f"\n{test.file}\n\n| Date | Positives | Estimate | Precision | Estimate | So far ",
            end="",
        )
        print("| Recall | Estimate | AUC | Estimate |\n" + "|---" * 10 + "|")
        with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
            for date, truth, quality in test.run(data, Path(folder)):
                estimate = quality.get("estimated")
                so_far = quality.get("observed", {"precision": truth["silence"]})["precision"]
                cells = [date, str(truth["positives"])]
                cells += [f"{estimate['positives']:.0f}" if estimate else "none"]
                cells += [beside(truth, estimate, "precision")]
                cells += ["none" if so_far is None else f"{so_far:.2f}"]
                cells += [beside(truth, estimate, name) for name in ("recall", "roc_auc")]
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
