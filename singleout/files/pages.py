"""Self-contained HTML pages, from Jinja templates."""

import base64
from functools import cache
from typing import Any

import jinja2


def render(package: str, template: str, **values: Any) -> str:
    """Fill `template`, from the `templates` folder of `package` ("singleout.batch").

    Values are escaped. `{% include "page.js" %}` inlines a script or a style sheet, and
    `{{ data | tojson }}` is safe inside a script element.
    """
    return _environment(package).get_template(template).render(**values)


def data_uri(content: bytes, media_type: str) -> str:
    """An address that holds its own content.

    >>> data_uri(b"hi", "text/plain")
    'data:text/plain;base64,aGk='
    """
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


@cache
def _environment(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
