"""Fails if a source file includes one from a folder that its own may not know of."""

import re
import sys
from pathlib import Path

# Each may include those before it, and none after.
ORDER = [
    *("core/base", "core/state", "core/model", "core/join", "core/stats", "core/series"),
    *("core/forecast", "core/analysis", "core/alert", "core/report", "core/monitor"),
    *("config", "daemon", "daemon/text", "daemon/decode", "daemon/files", "daemon/message"),
    *("daemon/store", "daemon/evaluate", "daemon/engine", "daemon/export", "daemon/http"),
    *("daemon/kafka", "daemon/replay", "daemon/service", "daemon/setup", "daemon/simulate"),
    "daemon/commands",
]
# The series take the join's changes, which are in core/model, and know nothing else of it.
MAY_INCLUDE_THE_JOIN = {"core/join", "core/monitor", "daemon/store"}
INPUT_AND_OUTPUT = re.compile(
    "librdkafka|rocksdb|prometheus|yaml|fstream|iostream|filesystem|thread"
)


def fault(room: str, included: str) -> str | None:
    other = str(Path(included).parent)
    if room.startswith("core") and other not in ORDER and INPUT_AND_OUTPUT.search(included):
        return "core/ does no I/O"
    if other == "core/join" and room not in MAY_INCLUDE_THE_JOIN:
        return "only the monitor and the store know the join"
    if other in ORDER and ORDER.index(other) > ORDER.index(room):
        return f"{other}/ comes after {room}/"
    return None


def faults(root: Path) -> list[str]:
    found = []
    for top in ("core", "config", "daemon"):
        for file in sorted([*(root / top).rglob("*.cc"), *(root / top).rglob("*.h")]):
            name = file.relative_to(root)
            if "node_modules" in name.parts or name == Path("daemon/main.cc"):
                continue
            if (room := str(name.parent)) not in ORDER:
                found.append(f"{name}: its folder has no place in the order of {__file__}")
                continue
            for included in re.findall('^#include [<"](.+)[>"]', file.read_text(), re.MULTILINE):
                if reason := fault(room, included):
                    found.append(f"{name}: may not include {included}: {reason}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
