"""Records that are each a score and its label, for tests that compare with an undisturbed run."""

import time

NOW = int(time.time())


def events(ids):
    return [
        {"id": n, "timestamp": NOW - 9000 + n // 10, "score": n % 97 / 97, "label": n % 3 // 2}
        for n in ids
    ]
