"""Fails where this Python cannot install the server, and otherwise says which Python it is."""

import sys
from importlib.util import find_spec

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit(f"python3 is version {sys.version.split()[0]}")
if not find_spec("ensurepip"):
    sys.exit("python3 has no ensurepip module, so it cannot make a virtual environment")
print(sys.version, sys.base_prefix)
