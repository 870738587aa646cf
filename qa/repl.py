"""Starts the real Prolog top level on a scene, and answers the English questions that it passes back."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from qa import api
from qa.answering.model import open_model
from qa.display import answer_text
from qa.logic import NO_PROLOG, PROLOG, engine, terms
from worlds.errors import MultiworldError, SetupError
from worlds.sampling import best_world, recent_worlds
from worlds.scene import Scene


def run_repl(scene: Scene, rules: str | None, time_limit: float, count: int, seed: int, model: str | None) -> int:
    """Returns Prolog's exit status."""
    if not (swipl := shutil.which("swipl")):
        raise SetupError(NO_PROLOG)
    worlds, opened = recent_worlds(scene, count, seed), open_model(model)
    engine.solve(worlds, "true", rules=rules, time_limit=time_limit)  # bad rules are reported as in `mwqa query`
    (questions, from_prolog), (to_prolog, answers) = os.pipe(), os.pipe()
    settings = {
        "worlds": terms.use_worlds(worlds),
        "best": terms.facts_of(best_world(scene)),
        "rules": terms.rules(engine.read_rules(rules)),
        "seed": seed,
        "time_limit": f"{time_limit:f}",
        "questions": terms.string(f"/dev/fd/{from_prolog}"),
        "answers": terms.string(f"/dev/fd/{to_prolog}"),
    }
    with TemporaryDirectory() as folder:
        settings_file = Path(folder) / "settings.pl"
        settings_file.write_text("".join(f"{name}({term}).\n" for name, term in settings.items()), encoding="utf-8")
        command = [swipl, "-q", "-g", "repl:start", "-t", "prolog", str(PROLOG / "repl.pl"), "--", str(settings_file)]
        prolog = subprocess.Popen(command, pass_fds=(from_prolog, to_prolog))
        os.close(from_prolog)
        os.close(to_prolog)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for Prolog
        with open(questions, encoding="utf-8") as asked, open(answers, "w", encoding="utf-8") as told:
            for question in asked:
                try:
                    text = answer_text(api.ask(scene, question, worlds=count, seed=seed, model=opened))
                except MultiworldError as error:
                    text = str(error)
                print(f"{terms.string(text)}.", file=told, flush=True)
        return prolog.wait()
