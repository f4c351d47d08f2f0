"""A trained run, ready to answer."""

from collections.abc import Sequence
from pathlib import Path

from t5bridge.inference.decoder import Decoder
from t5bridge.inference.decoding import Decoding
from t5bridge.models.run_folder import RunFolder
from t5bridge.registry.examples import Side, spell
from t5bridge.registry.task import Task
from t5bridge.triples.linear import delinearise
from t5bridge.triples.markup import unescape
from t5bridge.triples.names import NameBook


class Bridge:
    def __init__(self, run: RunFolder, model: Path | None = None, threads: int = 0) -> None:
        self.run, self.model = run, model or run.model
        decoding = Decoding(**run.manifest["settings"]["decoding"])
        self._decoder = Decoder(self.model, run.cache, decoding, threads)

    def answer(self, task: Task, sources: Sequence[Side]) -> list[Side]:
        """One output for each source, as the task's references have them."""
        outputs = self._decoder.decode([task.prompt(spell(source)) for source in sources])
        if task.job != "parse":
            return [unescape(output) for output in outputs]
        names = NameBook(**self.run.read("names"))
        return [tuple(map(names.restore, dict.fromkeys(delinearise(o)[0]))) for o in outputs]
