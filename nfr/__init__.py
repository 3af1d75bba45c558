"""Classify requirements: sentences in, labels out.

>>> load_classifier("words").classify(["Passwords shall be encrypted."])[0].label
'security'
"""

from nfr.classifier import Classifier, Prediction, load_classifier
from nfr.errors import NfrError
from nfr.labels import CLASSES, FIVE_CLASSES
from nfr.training import train

__all__ = ["CLASSES", "FIVE_CLASSES", "Classifier", "NfrError", "Prediction", "load_classifier", "train"]
