"""What a run's settings say it is taught."""

import logging
from dataclasses import dataclass, replace

from t5bridge.corpora.corpus import Corpus, load_corpus
from t5bridge.registry.definitions import Registry
from t5bridge.registry.examples import KINDS, one_target_each
from t5bridge.registry.sampling import Ingredient, mix
from t5bridge.registry.splits import split_honestly
from t5bridge.registry.task import Mixing
from t5bridge.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Curriculum:
    corpus: Corpus
    ingredients: list[Ingredient]

    @classmethod
    def of(cls, settings: Settings) -> "Curriculum":
        registry = Registry(settings.task_files)
        mixture = registry.mixture(settings.mixture)
        tasks = registry.select(mixture, settings.direction, settings.lang)
        kinds = sorted({KINDS.get(task.examples, "entries") for task in tasks})
        corpus = load_corpus(
            settings.data,
            splits=("train", "dev"),
            kinds=kinds,
            articles=settings.wikipedia_articles,
        )
        if corpus.is_sample:
            real = {"entries": "webnlg", "parallel": "wmt-news", "text": "wikipedia"}
            logger.warning(
                "This is the small bundled sample, good only for trying things out. "
                "For the real corpus, repeat the command with %s.",
                " ".join(f"--data {real[kind]}" for kind in kinds),
            )
        corpus = split_honestly(corpus, tasks, settings.unseen_dev)
        mixing = mixture.model_dump(include=set(Mixing.model_fields))
        mixing["weights"] = {
            t.name: mixture.weights[t.name] for t in tasks if t.name in mixture.weights
        }
        mixing["weights"] |= settings.mixing.weights
        mixing |= settings.mixing.model_dump(exclude={"weights"}, exclude_none=True)
        ingredients = mix(tasks, corpus, Mixing(**mixing))
        if not settings.learning.share_sources:
            ingredients = [replace(p, examples=one_target_each(p.examples)) for p in ingredients]
        return cls(corpus, ingredients)
