import csv

import numpy as np
import pytest

from qa.evaluation.statistics import calibration_error, paired_p_value, with_interval
from qa.experiments.tables import everyday, report, wups
from tests.helpers import needs_data
from worlds.storage import data_folder


@needs_data
def test_wups_matches_the_benchmarks_own_script():
    with (data_folder() / "daquar" / "wups_reference.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 200
    for row in rows:
        pair = row["truth"], row["prediction"]
        ours = wups.accuracy(*pair), wups.wups(*pair, 0.9), wups.wups(*pair, 0)
        assert ours == pytest.approx([float(row[name]) for name in ("accuracy", "wups_0.9", "wups_0")], abs=1e-6)


def test_an_interval_counts_images_and_not_questions():
    hits = np.arange(400) % 2
    assert with_interval(hits, range(400)).startswith(("50.0 ± 4.", "50.0 ± 5."))
    assert with_interval(hits.repeat(9), np.arange(400).repeat(9)) == with_interval(hits, range(400))


def test_the_paired_test():
    assert paired_p_value([1] * 6, [0] * 6, list("abcdef")) == pytest.approx(2 / 2**6, abs=0.005)
    assert paired_p_value([1, 0], [0, 1], ["a", "b"]) == 1


def test_calibration_error():
    assert calibration_error([0.25] * 4 + [1.0] * 4, [1, 0, 0, 0, 1, 1, 0, 0]) == pytest.approx(0.25)


def test_without_data_generated_rooms_are_measured(tmp_path, monkeypatch):
    monkeypatch.setenv("MWQA_DATA", str(tmp_path / "absent"))
    monkeypatch.setattr(everyday, "ROOMS", 12)
    report.evaluate(tmp_path)
    written = (tmp_path / "report.md").read_text()
    assert "make data" in written
    assert float(written.split("**all**")[1].split()[1]) > 80
