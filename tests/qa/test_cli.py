import json
import os
import pty
import select
import subprocess
import sys

import pytest

from qa import perceive
from qa.cli import main
from tests.helpers import EXAMPLE, ROOT, mwqa


def run(capsys, *arguments):
    return main(list(map(str, arguments))), *capsys.readouterr()


def test_ask_prints_one_json_object_for_each_question(capsys):
    status, out, _ = run(capsys, "ask", EXAMPLE, "How many chairs?", "Is there a gazebo?", "--json")
    first, second = map(json.loads, out.splitlines())
    assert (status, first["value"], first["objects"][0]["id"], second["status"]) == (0, "2", "s4", "not_understood")


def test_a_question_without_quotes(capsys):
    assert "answer   green" in run(capsys, "ask", EXAMPLE, "what", "colour", "is", "the", "sofa")[1]


def test_query(capsys):
    assert run(capsys, "query", EXAMPLE, "class(s1, C)")[1] == "0.800  C = table\n0.200  C = desk\n"


def test_perceive_writes_a_scene_but_never_over_its_input(capsys, tmp_path):
    assert run(capsys, "perceive", EXAMPLE, "-o", copy := tmp_path / "copy.json")[0] == 0
    assert perceive(copy) == perceive(EXAMPLE)
    assert "overwrite" in run(capsys, "perceive", copy, "-o", copy)[2]


def test_vocabulary(capsys):
    assert {"refrigerator,", "furniture,", "purple,", "kitchen,"} <= set(run(capsys, "vocabulary")[1].split())


@pytest.mark.parametrize(
    "arguments",
    [
        ("ask", "missing.jpg", "Is there a bed?"),
        ("ask", EXAMPLE, ""),
        ("ask", ROOT / "LICENSE", "Any beds?"),
        ("query", EXAMPLE, "on(X"),
    ],
)
def test_bad_input_is_one_line(capsys, arguments):
    status, out, error = run(capsys, *arguments)
    assert (status, out, error.count("\n")) == (1, "", 1)


def test_missing_prolog_is_one_line(tmp_path):
    done = mwqa(
        "query", EXAMPLE, "true", env={"PATH": str(tmp_path), "LIBSWIPL_PATH": "missing.so", "SWI_HOME_DIR": "missing"}
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "SWI-Prolog was not found" in done.stderr


def test_the_repl_from_a_pipe():
    typed = """
        best_world.
        class(X, chair).
        prob((class(s1, C), close(s1, _Other))).
        nonsense(1).
        class(s1, C), C == table.
        ask("What colour is the sofa?").
        findall(_C, (between(1, 99, _), resample, class(s1, _C)), _Cs), sort(_Cs, Seen).
        repeat, catch((repeat, fail), _, fail).
        best_world, lit(X).
        halt.
    """
    done = mwqa("repl", EXAMPLE, "--rules", ROOT / "examples" / "rules.pl", "--time-limit", 2, input=typed)
    lines = [line.strip() for line in done.stdout.splitlines() if line.strip() not in ("", "true.")]
    assert lines[:5] == ["X = s4", "X = s5", "0.800  C = table", "0.200  C = desk", "C = table"]
    assert lines[5].startswith("answer   green")
    assert lines[-2:] == ["Seen = [desk,table]", "X = s1"]
    assert done.returncode == 0
    assert "nonsense/1" in done.stderr
    assert "time limit of 2" in done.stderr


def test_the_repl_on_a_terminal():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "qa", "repl", EXAMPLE]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "dumb"}
    ) as repl:

        def type_until(keys, expected):
            os.write(ours, keys.encode())
            shown = ""
            while expected not in shown:
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 4096).decode()

        try:
            type_until("", "?-")
            type_until("best_world, class(X, chair).\n", "X = s4")
            type_until(";", "X = s5")
            os.write(ours, b"\nhalt.\n")
            assert repl.wait(60) == 0
        finally:
            repl.terminate()
            os.close(ours)
