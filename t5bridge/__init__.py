"""One T5 model between knowledge graphs and language."""

__version__ = "0.1.0"
