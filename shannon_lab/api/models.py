"""Models: training, scoring, random text and the comparison with people."""

from shannon_lab.analysis.model_comparison import Disagreement, ModelComparison
from shannon_lab.models.files import read_model, save_model
from shannon_lab.models.protocol import Model
from shannon_lab.models.random_text import Approximation, approximations, generate_text
from shannon_lab.models.text_score import Score, score_text
from shannon_lab.models.trained import TrainedModel, train_model

__all__ = [
    "Approximation",
    "Disagreement",
    "Model",
    "ModelComparison",
    "Score",
    "TrainedModel",
    "approximations",
    "generate_text",
    "read_model",
    "save_model",
    "score_text",
    "train_model",
]
