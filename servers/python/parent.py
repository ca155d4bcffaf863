"""Lines to the process that started this one."""

import json
from typing import Any

REPLY_MARK = "\x1e"


def tell_parent(**reply: Any) -> None:
    print(REPLY_MARK + json.dumps(reply), flush=True)
