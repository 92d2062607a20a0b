"""The default method. Data flow from grid and shapes to fit, posterior, community and method."""

from unseen.methods.mixture.method import Mixture

__all__ = ["Mixture"]
