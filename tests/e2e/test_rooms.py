"""The lint that keeps includes pointing one way."""

import pytest

from lint.rooms import faults


@pytest.mark.parametrize(
    ("file", "included", "reason"),
    [
        ("core/join/a.cc", '"core/series/history.h"', "core/series/ comes after core/join/"),
        ("core/alert/a.h", '"core/join/ledger.h"', "only the monitor and the store"),
        ("core/stats/a.cc", "<fstream>", "does no I/O"),
        ("config/a.cc", '"daemon/log.h"', "daemon/ comes after config/"),
        ("core/loose.h", "<vector>", "has no place"),
    ],
)
def test_an_include_that_points_the_wrong_way_is_named(tmp_path, file, included, reason):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "core/base/time.h"\n#include {included}\n')
    [fault] = faults(tmp_path)
    assert fault.startswith(file)
    assert reason in fault
