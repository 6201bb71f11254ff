"""Terms as TOML."""

import json


def inline(value):
    """`value` as TOML on one line, with numbers rounded."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {inline(v)}" for key, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value) if isinstance(value, str) else repr(round(float(value), 3))
