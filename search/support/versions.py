"""The versions of stored formats."""


def check_version(what: str, version: object, newest: int) -> None:
    """Refuse a stored format's version unless this release reads it."""
    if type(version) is not int or version < 1:
        raise ValueError(f"the {what}'s format version must be 1 or more, not {version!r:.40}")
    if version > newest:
        raise ValueError(
            f"the {what} has format version {version}, and this release reads up to version "
            f"{newest}: upgrade catan-nexus"
        )
