"""What Darwin Core's occurrenceStatus says. Publishers write it in their own words."""

import re
from collections.abc import Iterable

from unseen.data.spelling import fold
from unseen.errors import AmbiguousInputError, option
from unseen.io.formats.field.taxa import BLANK
from unseen.io.options import Options
from unseen.prose.wording import listed, quoted

SEEN = (
    "pr[eé]sen(?:te?s?|ce|cia|ça|za)|detect(?:ed|ad[oa])|observ(?:ed|ée?|ad[oa])|found|seen"
    "|recorded|collected|vorhanden|nachgewiesen|aanwezig|til ?stede|närvarande|obecny|присутствует"
)
ABSENT = (
    rf"^(?:(?:not?|non|não|nicht|niet|ikke|ej|inte|nie|un|не)[ _-]?(?:{SEEN})"
    r"|a[bus]sen(?:te?s?|ce|t?ia|cia|za)|ausência|abwesend|fehlend|afwezig|frånvarande|fraværende"
    r"|отсутствует|extinct|extirpated|excluded|no|false|0)$"
)
DOUBTFUL = "^(?:doubtful|uncertain|dudoso|douteux|erroneous)$"
PRESENT = (
    rf"^(?:{SEEN}|(?:very |fairly |locally )?(?:abundante?|common|com[uú][mn]|frequent|rar[eoa])"
    rf"|uncommon|occasional|irregular|yes|true|1)$|{BLANK}"
)
KNOWN = f"{ABSENT}|{DOUBTFUL}|{PRESENT}"


def refuse_unknown(name: str, heading: str, statuses: Iterable[str], options: Options) -> None:
    distinct = list(dict.fromkeys(statuses))
    if unknown := [status for status in distinct if not re.search(KNOWN, fold(status))]:
        present = [status for status in distinct if re.search(PRESENT, fold(status))]
        ways = [[status] for status in unknown[:2]] * (len(unknown) > 1) + [unknown]
        ways.insert(0 if present else len(ways), [])
        raise AmbiguousInputError(
            f"{name}: it is not known whether {listed(unknown)} in {quoted(heading)} means that a "
            f"species was present. Name all the values that do, with {option('where')}.",
            [
                {"where": {**(options.where or {}), heading: present + w}}
                for w in ways
                if present + w
            ],
        )
