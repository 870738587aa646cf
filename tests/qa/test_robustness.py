"""Fuzzing, threads, processes and faults."""

import errno
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa import MultiworldError, ask, perceive, query
from qa.logic import terms
from tests.helpers import EXAMPLE, MEADOW, interpreter, mwqa, scene, segment
from worlds.readers.sources import from_bytes

STATUSES = ("answered", "not_seen", "not_understood")


def questions(lexicon, *names):
    """Phrases are drawn by their meaning, so that the rare kinds of word come up."""
    kinds = {}
    for phrase, meaning in (*lexicon.seeds.entries, *lexicon.entries):
        kinds.setdefault(meaning.category, []).append(phrase)
    phrase = st.one_of(*map(st.sampled_from, kinds.values()), *[st.sampled_from(names)] * 4, st.text(max_size=4))
    return st.lists(phrase, max_size=7).map(lambda phrases: "x " * (not phrases) + " ".join(phrases))


def answers_or_refuses(source, question, options):
    try:
        answer = ask(source, question, options=options, worlds=32)
    except MultiworldError as error:
        assert "empty" in str(error)
        return
    assert answer.status in STATUSES
    assert 0 <= sum(answer.distribution.values()) <= 1.001
    assert answer.explain()
    if answer.status == "answered":
        assert query(source, answer.query, worlds=32) or options


@given(
    questions(interpreter(EXAMPLE).lexicon, "chair", "table", "what", "the lamp"),
    st.sampled_from([None, ["yes", "2", ""]]),
)
def test_any_question_about_a_room(question, options):
    answers_or_refuses(EXAMPLE, question, options)


WEB_WORDS = questions(interpreter(MEADOW).lexicon, "frog", "hawks", "what", "the grass")


@given(WEB_WORDS, st.none() | st.lists(WEB_WORDS, min_size=1, max_size=3))
def test_any_question_about_a_web(question, options):
    answers_or_refuses(MEADOW, question, options)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
DOCUMENTS = [
    json.loads(Path(__file__).parents[1].joinpath("stored", "scene-1.json").read_text()),
    perceive(MEADOW).to_dict(),
]


def damaged(value, data):
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        (value := value.copy())[key] = damaged(value[key], data)
        return value
    return data.draw(JUNK)


@given(st.sampled_from(DOCUMENTS), st.data())
def test_any_scene_file_is_used_or_refused(document, data):
    with suppress(MultiworldError):
        answer = ask(
            from_bytes(json.dumps(damaged(document, data)).encode(), "scene.json"), "What is there?", worlds=16
        )
        assert answer.status in STATUSES
        assert answer._repr_html_()


@given(st.text(st.sampled_from('ab,;\t"\n\r 0.5%#=') | st.characters(codec="utf-8"), max_size=30))
def test_any_list_is_used_or_refused(text):
    with suppress(MultiworldError):
        assert ask(from_bytes(text.encode(), "web.csv"), "What is a producer?").status in STATUSES


@given(
    st.text(st.characters(codec="utf-8"), min_size=1), st.floats(allow_nan=False, allow_infinity=False), st.integers()
)
def test_any_term_comes_back_as_it_went(text, number, whole):
    written = terms.term((terms.LIST, text, number, whole))
    (solution,) = query(scene(segment("s1", text)), f"class(s1, C), T = {written}")
    assert solution.bindings == {"C": text, "T": [text, number, whole]}


def chairs(count):
    return ask(scene(*(segment(f"s{n}", "chair") for n in range(count))), "How many chairs?").value


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("start", [None, "spawn", "fork"])
def test_threads_and_worker_processes(start):
    assert chairs(1) == "1"
    with ProcessPoolExecutor(2, multiprocessing.get_context(start)) if start else ThreadPoolExecutor(8) as pool:
        assert list(pool.map(chairs, range(1, 17), timeout=120)) == [str(count) for count in range(1, 17)]


def test_a_thread_may_outlive_the_main_one():
    program = f"""if True:
        import threading, qa
        def chairs():
            threading.main_thread().join()
            print(qa.ask({str(EXAMPLE)!r}, "How many chairs?").value)
        qa.ask({str(EXAMPLE)!r}, "Is there a chair?")
        threading.Thread(target=chairs).start()
    """
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=100).stdout == "2\n"


def test_ctrl_c_stops_a_goal_and_prolog_goes_on():
    program = f"""if True:
        from qa import query
        try:
            query({str(EXAMPLE)!r}, "writeln(running), flush_output, repeat, fail", time_limit=600)
        except KeyboardInterrupt:
            print(query({str(EXAMPLE)!r}, "class(s10, C)")[0].bindings["C"])
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as running:
        try:
            assert running.stdout.readline() == "running\n"
            time.sleep(0.1)
            running.send_signal(signal.SIGINT)
            assert running.communicate(timeout=60)[0] == "floor\n"
        finally:
            running.kill()


@pytest.mark.parametrize(
    ("source", "questions"),
    [(EXAMPLE, ["What is on the table?", "Where is the chair?"]), (MEADOW, ["What would happen if frogs died?"])],
)
def test_every_process_gives_the_same_answer(source, questions):
    runs = [
        mwqa("ask", source, *questions, "--json", "--explain", env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    ]
    assert runs[0].stdout == runs[1].stdout != ""


def test_a_full_disk_leaves_no_half_written_file(tmp_path, monkeypatch):
    def full(path, text, **_):
        path.write_bytes(text[:9].encode())
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "room.json").write_text("as it was")
    monkeypatch.setattr(Path, "write_text", full)
    with pytest.raises(MultiworldError, match="No space left"):
        perceive(EXAMPLE).save(tmp_path / "room.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["as it was"]


def test_the_networks_runtime_keeps_no_telemetry(tmp_path):
    program = "from worlds.readers.diagrams.marks import _network; _network()"
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True, timeout=100)
    assert not list(tmp_path.rglob("*onnxruntime*"))
