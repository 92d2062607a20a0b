"""Which columns of records say where they are, for `grid=`."""

from collections.abc import Sequence
from dataclasses import replace

from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io.containers.cell_grid import Grid, is_numeric
from unseen.io.detect import vocabulary
from unseen.io.detect.vocabulary import words
from unseen.io.options import Options
from unseen.prose.wording import quoted

AXES = {
    "latitude": words("decimallatitude latitude lat latitud latitudine breite breitengrad"),
    "longitude": words("decimallongitude longitude lon lng long longitud longitudine langengrad"),
}
PLANE = {"latitude": words("y northing ycoord"), "longitude": words("x easting xcoord")}
# Only headings that are known to be in metres. iNaturalist's public one allows for obscuring.
UNCERTAINTY = words("""coordinateuncertaintyinmeters publicpositionalaccuracy positionalaccuracy
    coordinateuncertaintyinmetres coordinateuncertaintym coordinateuncertainty uncertaintym
    accuracym""")
IN_DEGREES = "Convert them to decimal degrees of WGS 84 (EPSG:4326)"


def with_coordinates(grid: Grid, options: Options) -> Options:
    """The options with each column named. To a reader, the two coordinates name the samples."""
    ignored = [
        vocabulary.choose(grid.headings, name, wish)
        for name in ("ignore", "species")
        for wish in getattr(options, name) or ()
    ]
    headings = [heading for heading in grid.headings if heading and heading not in ignored]
    north, east = (_candidates(grid, headings, axis, getattr(options, axis)) for axis in AXES)
    if len(north) != 1 or len(east) != 1:
        raise _which(grid.name, headings, north, east)
    if north == east:
        raise OptionError(
            f"{quoted(north[0])} cannot hold both coordinates. Give each a column of its own."
        )
    squeezed = {vocabulary.squeezed(heading): heading for heading in headings}
    doubt = next((squeezed[word] for word in UNCERTAINTY if word in squeezed), None)
    if options.uncertainty == "none":
        doubt = "none"
    elif options.uncertainty:
        doubt = vocabulary.choose(grid.headings, "uncertainty", options.uncertainty)
        if not is_numeric(grid.column(doubt)) or doubt in (*north, *east):
            raise OptionError(f"{option('uncertainty', doubt)} needs a column of metres.")
    return replace(
        options,
        by=(*north, *east),
        latitude=north[0],
        longitude=east[0],
        uncertainty=doubt,
    )


def _candidates(grid: Grid, headings: Sequence[str], axis: str, wish: str | None) -> list[str]:
    """The column that is named or plainly headed, or else those such as 'start_lat'."""
    if wish:
        return [vocabulary.choose(grid.headings, axis, wish)]
    # 'Lat. name' is a Latin one.
    headings = [h for h in headings if vocabulary.parts(h).isdisjoint(("name", "private"))]
    if plain := vocabulary.find(headings, AXES[axis]):
        return [plain]
    alike = (heading for heading in headings if vocabulary.likeness(heading, AXES[axis]))
    return [heading for heading in alike if is_numeric(grid.column(heading))]


def _which(name: str, headings: Sequence[str], north: list[str], east: list[str]) -> InputError:
    both = f"{option('latitude')} and {option('longitude')}"
    if not (north and east):
        north, east = (
            [h for h in headings if vocabulary.likeness(h, PLANE[axis])] for axis in AXES
        )
    if not (north and east):
        return InputError(
            f"{name} has no columns headed latitude and longitude, which {option('grid')} needs. "
            f"Name them with {both}."
        )
    pairs = zip(north, east, strict=False)
    return AmbiguousInputError(
        f"{name}: which columns hold the latitude and the longitude, in degrees?",
        ({"latitude": y, "longitude": x} for y, x in pairs),
    )
