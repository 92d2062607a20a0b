"""The mathematics: histograms in, arrays out."""

import importlib
import pkgutil

from unseen.methods.base import Method

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)


def _named(kind: type[Method]) -> list[type[Method]]:
    found = [kind] if "name" in vars(kind) else []
    return found + [named for child in kind.__subclasses__() for named in _named(child)]


METHODS: dict[str, Method] = {kind.name: kind() for kind in _named(Method)}
globals().update({kind.__name__: kind for kind in _named(Method)})
