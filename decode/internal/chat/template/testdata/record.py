"""Records what transformers' Jinja environment makes of small templates.

Run with transformers and jinja2 installed. The templates are those below and the lines of
idioms.txt, and their variables are in variables.json. It writes renderings.jsonl here.
"""

import json
import random
from pathlib import Path

from transformers.utils.chat_template_utils import render_jinja_template

HERE = Path(__file__).parent

IDIOMS = [
    "{% for m in messages %}{{ m.role }}\n{% endfor %}",
    "a  {{ 1 }}{%- if true -%}{{ 2 }}  b{% endif %}",
    "one\r\ntwo\r\n",
    "{ {{ '}}' }} {{ {'a': {'b': 1}}['a']['b'] }} {# it's {{ #} }",
    "{% raw %}\n{{ ' {% if %}\n  {% endraw %}\nx",
    "{% set x %}\n a\n{% endset %}[{{ x }}]",
    "{% macro f(n) %}{{ n }}{{ f(n - 1) if n }}{% endmacro %}{{ f(3) }}",
    "{% for i in range(5, 0, -2) %}{{ i }}{% endfor %}{{ range(3) | length }}",
    "{% set s = namespace(n=0) %}{% for m in messages %}{% set s.n = s.n + 1 %}{% endfor %}{{ s.n }}",
    "{% for m in messages[::-1] %}{{ loop.index0 }}{{ m['role'] | upper }}{{ ',' if not loop.last }}{% endfor %}",
    "{% for m in messages %}{{ (m.role == 'user') != (loop.index0 % 2 == 0) }}{% endfor %}",
    "{{ messages | selectattr('role', 'equalto', 'user') | list | length }}",
    "{{ messages[0].content | trim + '|' + messages[0].content.strip() }}",
    "{{ messages[0].content | tojson }}{{ messages[1].content | tojson }}",
    "{{ messages[1].content | length }} {{ messages[1].content[:1] }}",
    "{{ tools is none }} {{ date is defined }} {{ 'tool_calls' in messages[0] }}",
    "{{ messages[0].get('name', 'x') }}{{ messages[0].tool_calls }}",
    "{{ 'a\\nb\\t\\'\\\\' }}{{ \"\\u00e9\\x22\\\\u00e9\\r\" }}",
    "{{ '\u2003\\n n'.lstrip() }}{{ 'n\xa0'.rstrip() }}{{ '.strip()\x1f'.strip() }}",
    "{% generation %}\na{% endgeneration %}\nb",
    "{% for m in messages if m.role != 'system' %}{{ m.role }}{% break %}{% endfor %}",
]


def whitespace_template(rng: random.Random) -> str:
    """Returns tags with random whitespace control, amid random whitespace."""

    def text() -> str:
        return "".join(rng.choices(["\n", " ", "\t", "a"], k=rng.randrange(4)))

    def tag(opener: str, body: str, closer: str, signs: str) -> str:
        before, after = rng.choices(["", "", *signs], k=2)
        return f"{opener}{before} {body} {after}{closer}{text()}"

    def filler() -> str:
        return rng.choice(["", tag("{{", "1", "}}", "-"), tag("{#", "c", "#}", "-+")])

    opening, closing = tag("{%", "if true", "%}", "-+"), tag("{%", "endif", "%}", "-+")
    return text() + filler() + opening + filler() + closing + filler()


def render(source: str) -> str | None:
    """Returns None if the template fails."""
    variables = json.loads((HERE / "variables.json").read_text(encoding="utf-8"))
    messages = variables.pop("messages")
    try:
        texts, _ = render_jinja_template([messages], chat_template=source, **variables)
    except Exception:
        return None
    return str(texts[0])


def main() -> None:
    rng = random.Random(1)
    idioms = IDIOMS + (HERE / "idioms.txt").read_text(encoding="utf-8").splitlines()
    with (HERE / "renderings.jsonl").open("w") as out:
        for source in idioms + [whitespace_template(rng) for _ in range(200)]:
            out.write(json.dumps({"source": source, "text": render(source)}) + "\n")


if __name__ == "__main__":
    main()
