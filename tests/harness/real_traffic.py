"""A public data set as it came, or with a fault planted in its scores."""

import json
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from harness import DAY, HOUR
from harness.daemon import cutoffd
from harness.real_labels import RealFile

PAGES = ("flagged_rate_shift", "scores_stalled", "records_rejected")
# In England, from March to December 2011.
BANK_HOLIDAYS = {
    date(2011, month, day) for month, day in [(4, 22), (4, 25), (4, 29), (5, 2), (5, 30), (8, 29)]
}
# A planted fault lasts this long, and the replay ends with it.
FAULT = 5 * DAY


def day_of(time: float) -> date:
    return datetime.fromtimestamp(time, UTC).date()


def pages(episodes: list[dict]) -> list[dict]:
    return [e for e in episodes if e["alert"] in PAGES and e["segment"] == "all"]


class RealTraffic:
    def __init__(self, file: RealFile, data: Path, folder: Path):
        rows = file.rows(data)
        self.ids = np.array([r["id"] for r in rows])
        self.time = np.array([int(r["timestamp"]) for r in rows])
        self.score = np.array([float(r["score"]) for r in rows])
        self.start, self.end = int(self.time.min()), int(self.time.max())
        self.middle = (self.start + self.end) // 2
        self.command = file.command(data, folder)
        self.scores_file = self.command[self.command.index("--scores") + 1]

    def episodes(self) -> list[dict]:
        return self._replay(self.score, self.time <= self.end, self.end)

    def hours_to_page_tripled_odds(self, onset: int) -> float:
        tripled = expit(logit(self.score) + np.log(3) * (self.time >= onset))
        episodes = self._replay(tripled, self.time < onset + FAULT, onset + FAULT)
        return _hours_to_page(episodes, "flagged_rate_shift", onset)

    def hours_to_page_stall(self, onset: int) -> float:
        # The scores that come after it show that the file has not merely ended.
        after = (self.time >= onset + DAY) & (self.time < onset + FAULT)
        episodes = self._replay(self.score, (self.time < onset) | after, onset + FAULT)
        return _hours_to_page(episodes, "scores_stalled", onset)

    def onsets(self, every_days: int) -> list[int]:
        """Weekday mornings on which business is done, from the third week on."""
        days = range(self.start // DAY + 14, (self.end - FAULT) // DAY, every_days)
        mornings = (day * DAY + (9 + n % 4) * HOUR for n, day in enumerate(days))
        return [
            time
            for time in mornings
            if day_of(time).weekday() < 5
            and np.count_nonzero((self.time > time) & (self.time < time + 3 * HOUR)) >= 10
        ]

    def _replay(self, score: np.ndarray, kept: np.ndarray, now: int) -> list[dict]:
        columns = (column[kept].tolist() for column in (self.ids, self.time, score))
        lines = (f"{id_},{time},{value:.5g}\n" for id_, time, value in zip(*columns, strict=True))
        self.scores_file.write_text("id,timestamp,score\n" + "".join(lines))
        return json.loads(cutoffd(*self.command, "--now", now).stdout)["monitors"][0]["alerts"]


def _hours_to_page(episodes: list[dict], alert: str, onset: int) -> float:
    starts = (e["since"] for e in pages(episodes) if e["alert"] == alert and e["since"] > onset)
    return (min(starts, default=np.inf) - onset) / HOUR
