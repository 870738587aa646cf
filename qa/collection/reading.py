"""What English about a collection asks of each of its members."""

from dataclasses import dataclass, replace
from functools import partial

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


@dataclass(frozen=True)
class Request:
    wants: str  # of the photos: "which", "count", "any", or "" if it does not speak of them
    reading: Reading  # that goes to each
    blind: set[int]  # the members that cannot show all that it mentions

    @property
    def left_out(self) -> set[int]:
        """Those of which it would hold merely for that."""
        return self.blind if self.reading.mentions.negates else set()


def understood(text: str, store: Store, setting: Setting, *, searching: bool) -> Request | Objection:
    recalls, silences = zip(*(segmenters := store.segmenters()).values(), strict=True)
    classes, model = store.names("class").union(*recalls), setting.trained
    names = picture_vocabulary(classes, store.names("room"), store.attributes(), store.relations())
    names = replace(names, predicates=vocabulary_of(setting.situation, setting.program).predicates)
    wants, found = interpreter_in(setting, names).of_each(text, model.weights, model.taught, describing=searching)
    if found.objection or not found.readings or found.readings[0].asks not in ("whether", "count"):
        return found.objection or Objection("not_understood", ELSEWHERE)
    mentions = found.readings[0].mentions
    finds_only = searching and not mentions.negates  # so a photo that cannot tell is merely no hit

    def can_tell(names: tuple[str, ...]) -> bool:
        return any(recognisable(names, recall) for recall in recalls) or (finds_only and not classes.isdisjoint(names))

    if objection := beyond_perception(mentions, can_tell, set.intersection(*map(set, silences))):
        return objection
    unable = {
        digest
        for digest, (recall, silent) in segmenters.items()
        if beyond_perception(mentions, partial(recognisable, recall=recall), silent)
    }
    blind = {number for number, member in enumerate(store.members() if unable else ()) if member.segmenter in unable}
    return Request(wants, found.readings[0], blind)
