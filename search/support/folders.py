"""Where the user's own files go."""

import os
from pathlib import Path

import platformdirs


def user_folder() -> Path:
    """The platform's folder for application data, unless CATAN_NEXUS_HOME names another."""
    chosen = os.environ.get("CATAN_NEXUS_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("catan-nexus", appauthor=False)
