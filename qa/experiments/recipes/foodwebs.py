"""`python -m qa.experiments.recipes.foodwebs`: rebuilds the model for food webs."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from qa.answering.model import SHIPPED, Model
from qa.api import query
from qa.domains import FOODWEBS
from qa.experiments.generation.webs import generate, renamed, renaming
from qa.parallel import in_parallel
from qa.training.programs import Case, Plan, train
from worlds.foodweb import FoodWeb
from worlds.sampling import arrow_name
from worlds.training.diagrams import ai2d
from worlds.training.diagrams.samples import WEB_SEEDS, detected_web

VARIANTS, QUESTIONS = 5, 26  # of each web, and about each variant
WRONG_ANSWERS, MISSING_ARROWS = 0.05, 0.12  # as people's questions and diagrams have
SUNLIT = 0.2  # of the webs are given a sun, which few of the real ones show


def true_webs(split: str) -> list[FoodWeb]:
    """The real webs that are large enough to ask about, with a plain name for every organism."""
    webs, pool = [], ai2d.organism_names(split)
    for number, (image, annotation) in enumerate(ai2d.annotations(split).items()):
        web = FoodWeb.of(link for (link,) in annotation.food_web(image).arrows if link.eater != link.eaten)
        spare = iter(Random(number).sample(sorted(set(pool) - set(web.names)), len(web.names)))
        if len(web.arrows) >= 4:
            webs.append(renamed(web, {name: name if name in pool else next(spare) for name in web.names}))
    return webs


def _sunlit(web: FoodWeb) -> FoodWeb:
    for solution in query(web, "\\+ has_role(_, sun), has_role(Plant, plant)"):
        web = web.corrected(solution.bindings["Plant"], "sun")
    return web


def language_cases(split: str, variants: int) -> Iterator[Case]:
    for number, real in enumerate(true_webs(split) * variants):
        random = Random(number)
        real = _sunlit(real) if random.random() < SUNLIT else real
        letters = dict(zip(real.names, ascii_lowercase, strict=False))
        names = random.choices([None, renaming(real.names, random), letters], (12, 7, 3 * (len(real.names) < 10)))[0]
        web = renamed(real, names) if names else real
        flawed = web.replace(arrows=[arrow for arrow in web.arrows if random.random() > MISSING_ARROWS] or web.arrows)
        for each in generate(web, QUESTIONS, number):
            answer = random.choice(each.options) if each.options and random.random() < WRONG_ANSWERS else each.answer
            yield Case(flawed if each.options and number % 2 else web, each.question, answer, each.options)


def labelled(web: FoodWeb, links: set[tuple[str, str]]) -> Case:
    """Each true link is the meaning of the first arrow that offers it."""
    meanings, free = {}, set(links)
    for number, arrow in enumerate(web.arrows):
        pair = next((pair for link in arrow if (pair := (link.eater, link.eaten)) in free), None)
        meanings[arrow_name(number)] = ("eats", *pair) if pair else "none"
        free -= {pair}
    return Case(web, labels=meanings)


def detected(seed: int) -> Case:
    return labelled(*detected_web(seed))


def settling_model() -> Model:
    cases = [case for case in in_parallel(detected, WEB_SEEDS, "Detecting", seconds_each=1) if case.labels]
    return train(FOODWEBS, cases, plan=Plan(rounds=2, width=16, choice_decay=1.0))


def parser_model() -> Model:
    cases = list(language_cases("train", VARIANTS))
    plan = Plan(rounds=1, parses=16, fewest_uses=2, decay=0.3, steps=120, anchored=False, new_words=False)
    return train(FOODWEBS, cases, start=train(FOODWEBS, cases[::3], plan=plan), plan=replace(plan, parses=10))


def main() -> None:
    replace(parser_model(), choices=settling_model().choices).save(SHIPPED / "foodwebs.safetensors")


if __name__ == "__main__":
    main()
