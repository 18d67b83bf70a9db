import numpy as np
import pandas as pd
import pytest

import reliability_core as rc


@pytest.mark.parametrize("metric", ["conger_kappa", "krippendorff"])
def test_a_full_table_gives_what_its_shuffled_rows_give(metric):
    sheet = pd.DataFrame(np.random.default_rng(0).choice(["x", "y", "z"], (1234, 3)), columns=["ana", "luis", "bea"])
    as_table = rc.read_ratings(sheet)
    as_rows = rc.read_ratings(as_table.to_frame().sample(frac=1, random_state=0))
    assert as_table.item().as_table is not None and as_rows.item().as_table is None
    assert list(as_table.units) == [str(number) for number in range(1, 1235)]
    pd.testing.assert_frame_equal(*(rc.agreement(own, metrics=metric).metrics for own in (as_table, as_rows)))
