"""Starts the real Prolog top level on a scene or food web, and does for it what needs Python."""

import json
import os
import signal
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from qa.answering.given import as_goals, with_evidence
from qa.answering.inference import answer_in, solutions_in
from qa.answering.model import open_model
from qa.answering.setting import Setting
from qa.display import answer_text, solutions_text
from qa.domains import FOODWEBS, ROOMS
from qa.logic import PROLOG, engine, sessions, terms
from worlds.errors import MultiworldError

EXAMPLES = {
    ROOMS.name: 'class(X, C), prob(class(X, chair)), given(class(s1, desk)), ask("What is on the table?"),',
    FOODWEBS.name: 'eats(X, Y), prob(has_role(X, predator)), ask("What is a producer?"),',
}


class _Assistant:
    """Each reply is a term for obey/1 in repl.pl."""

    def __init__(self, setting: Setting) -> None:
        self.first = self.setting = setting

    def reply(self, command: str, text: str) -> str:
        setting = self.setting
        match command:
            case "ask":
                return _say(answer_text(answer_in(setting, text)))
            case "prob":
                return _say(solutions_text(solutions_in(setting, text)))
            case "save":
                with_evidence(setting).save(text)
                return _say(f"Wrote {text}.")
            case "given" | "statement":
                goals = (text,) if command == "given" else as_goals(text, setting)
                return self._worlds(replace(setting, given=(*setting.given, *goals)))
        return self._worlds(replace(self.first, given=()) if command == "forget" else self.first)

    def _worlds(self, setting: Setting) -> str:
        loading, best = terms.use_worlds(setting.worlds, "Base"), replace(setting, count=1).worlds.facts_in(0)
        self.setting = setting
        return f"worlds(Base^{loading},{terms.listed(map(terms.term, best))})"


def _say(text: str) -> str:
    return f"say({terms.string(text)})"


def run_repl(setting: Setting) -> int:
    """Returns Prolog's exit status."""
    swipl = sessions.swipl()
    open_model(setting.model, setting.domain)
    engine.solve(setting.worlds, "true", setting.program)  # bad rules and evidence are reported as in `mwqa query`
    (questions, from_prolog), (to_prolog, answers) = os.pipe(), os.pipe()
    examples = EXAMPLES.get(setting.domain.name, "prob(Goal), ask(Question),")
    settings = {
        "domain": f"{setting.domain.shipped}, {terms.source(setting.domain.prolog)}",
        "rules": terms.source(setting.rules),
        "seed": setting.seed,
        "time_limit": f"{setting.time_limit:f}",
        "greeting": terms.string(
            f"One sampled world is loaded. Try {examples}\nresample or best_world. Leave with halt."
        ),
        "questions": terms.string(f"/dev/fd/{from_prolog}"),
        "answers": terms.string(f"/dev/fd/{to_prolog}"),
    }
    assistant = _Assistant(setting)
    with TemporaryDirectory() as folder:
        settings_file = Path(folder) / "settings.pl"
        settings_file.write_text("".join(f"{name}({term}).\n" for name, term in settings.items()), encoding="utf-8")
        command = [swipl, "-q", "-g", "repl:start", "-t", "prolog", str(PROLOG / "repl.pl"), "--", str(settings_file)]
        prolog = subprocess.Popen(command, pass_fds=(from_prolog, to_prolog))
        os.close(from_prolog)
        os.close(to_prolog)
        signal.signal(signal.SIGTERM, lambda *_: prolog.kill())
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for Prolog
        with open(questions, encoding="utf-8") as asked, open(answers, "w", encoding="utf-8") as told:
            for name, _, codes in (line.partition(" ") for line in asked):
                try:
                    reply = assistant.reply(name, "".join(map(chr, json.loads(codes))))
                except MultiworldError as error:
                    reply = f"problem({terms.string(str(error))})"
                print(f"{reply}.", file=told, flush=True)
        return prolog.wait()
