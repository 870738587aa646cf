import numpy as np
import pytest
from safetensors.numpy import save_file

from worlds.errors import InputError
from worlds.weights import load_notes, load_weights, save_weights


@pytest.mark.parametrize("ending", [b"\x00\x00", b"\xff\xff", b"\x00\x7c"], ids=["zero", "NaN", "infinity"])
def test_overwritten_weights_are_refused_by_the_files_name(tmp_path, ending):
    save_weights(path := tmp_path / "mine.safetensors", {"a": np.ones(9, np.float16)}, {"about": "cups"})
    assert (load_weights(path)["a"].sum(), load_notes(path)) == (9, {"about": "cups"})
    path.write_bytes(path.read_bytes()[:-2] + ending)
    with pytest.raises(InputError, match=r"mine\.safetensors is damaged"):
        load_weights(path)


def test_a_file_with_no_checksum_opens_if_it_holds_numbers(tmp_path):
    save_file({"a": np.ones(2)}, tmp_path / "whole", {"notes": "{}"})
    save_file({"a": np.array([1, np.nan])}, tmp_path / "broken", {"notes": "{}"})
    assert load_weights(tmp_path / "whole")["a"].tolist() == [1, 1]
    with pytest.raises(InputError, match="not numbers"):
        load_weights(tmp_path / "broken")
