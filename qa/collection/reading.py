"""What English about a collection asks of each of its members."""

from dataclasses import replace

from qa.answering.declining import beyond_perception
from qa.answering.setting import Setting
from qa.answering.vocabulary import interpreter_in, picture_vocabulary, vocabulary_of
from qa.collection.store import Store
from qa.language.readings import Objection, Reading
from qa.vocabulary import recognisable

ELSEWHERE = (
    "Of a collection I can say which photos, how many photos, whether any, and how many things in all. "
    "To ask this of each photo, use `mwqa ask FOLDER --questions FILE`."
)


def understood(text: str, store: Store, setting: Setting, *, searching: bool) -> tuple[str, Reading] | Objection:
    """What is wanted of the photos ("which", "count" or ""), and the reading that goes to each."""
    recalls, silences = zip(*store.segmenters(), strict=True)
    classes, model = store.names("class").union(*recalls), setting.trained
    names = picture_vocabulary(classes, store.names("room"), store.attributes(), store.relations())
    names = replace(names, predicates=vocabulary_of(setting.situation, setting.program).predicates)
    wants, found = interpreter_in(setting, names).of_each(text, model.weights, model.taught, describing=searching)
    if found.objection or not found.readings or found.readings[0].asks not in ("whether", "count"):
        return found.objection or Objection("not_understood", ELSEWHERE)
    reading = found.readings[0]
    finds_only = searching and not reading.mentions.negates  # so a photo that cannot tell is merely no hit

    def can_tell(names: tuple[str, ...]) -> bool:
        known_to = [recognisable(names, recall) for recall in recalls]
        return all(known_to) or (finds_only and (any(known_to) or not classes.isdisjoint(names)))

    silent = set.intersection(*map(set, silences)) if finds_only else set().union(*silences)
    return beyond_perception(reading.mentions, can_tell, silent) or (wants, reading)
