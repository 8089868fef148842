"""Finds the robots, experiments and assets that come with the package."""

from pathlib import Path

from evorobo.errors import InputError

PACKAGE = Path(__file__).parent
MADE_BY = {"hexapod": "hexapod-shipped"}  # The experiment behind each shipped repertoire.


def shipped(folder: str, suffix: str) -> dict[str, Path]:
    """Shipped files by name. A wheel holds the folders inside the package, a checkout beside it."""
    root = PACKAGE if (PACKAGE / folder).is_dir() else PACKAGE.parent
    return {path.stem: path for path in sorted((root / folder).glob(f"*{suffix}"))}


def repertoires() -> dict[str, Path]:
    """Run folders, which nothing may write to."""
    return shipped("assets/repertoires", "")


def locate(what: str, name: str | Path, suffix: str) -> Path:
    """The shipped robot or experiment of this name, or else the user's file at this path."""
    files = shipped(f"{what}s", suffix)
    path = files.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"no {what} {str(name)!r}; give the path of a {suffix} file, or one of: {', '.join(files)}")
    return path
