"""The exceptions that the library raises. Each is a ``ValueError``."""


class ImproperPosteriorError(ValueError):
    """The posterior has infinite mass, so it assigns no probabilities."""


class AccuracyError(ValueError):
    """A numerical result could not be shown to meet its stated accuracy."""
