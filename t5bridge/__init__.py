"""One T5 model between knowledge graphs and language.

Each function is imported when it is first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from t5bridge.errors import InputError, TrainingError
from t5bridge.system.slim import needing_full_install
from t5bridge.triples.triple import Triple

__version__ = "0.6.0"
__all__ = [
    "Bridge",
    "InputError",
    "TrainingError",
    "Triple",
    "distill",
    "evaluate",
    "export",
    "finetune",
    "load",
    "pack",
    "pretrain",
    "report",
    "to_frame",
]

if TYPE_CHECKING:
    from t5bridge.distillation import distill
    from t5bridge.evaluation.evaluate import evaluate
    from t5bridge.evaluation.export import export
    from t5bridge.inference.bridge import Bridge, load
    from t5bridge.inference.to_frame import to_frame
    from t5bridge.packaging import pack
    from t5bridge.reporting.page import report
    from t5bridge.train import finetune, pretrain
else:
    _HOMES = {
        "Bridge": "inference.bridge",
        "distill": "distillation",
        "evaluate": "evaluation.evaluate",
        "export": "evaluation.export",
        "finetune": "train",
        "load": "inference.bridge",
        "pack": "packaging",
        "pretrain": "train",
        "report": "reporting.page",
        "to_frame": "inference.to_frame",
    }

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with needing_full_install():
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
