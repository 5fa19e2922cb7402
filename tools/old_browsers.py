"""What the pages use that Chromium 87 lacks, by MDN's tables. Many TVs have nothing newer.

The language itself is held by tsconfig.json. Here a call is looked up by its name alone, and is
a fault if nothing of that name was there by then.
"""

import json
import math
import re
from collections import defaultdict

CHROMIUM = 87
_PAGES, _TABLES = "companion/web/static", "node_modules/@mdn/browser-compat-data/data.json"
_STYLED = "club", "common"
_HARMLESS = {"accent-color", "-webkit-touch-callout"}  # a tick box's colour, and an iPhone's menu
_USES = {
    "js": {"calls": r"(\w+)\("},
    "css": {"properties": r"([a-z-]+): ", "selectors": r":([a-z-]+)", "rules": r"@([a-z-]+)"},
}
_DEFINED = re.compile(r"(?:function |const |^ +(?:async )?)(\w+)(?: =|\(.*\{$|\($)", re.MULTILINE)


def _since(feature):
    support = feature["__compat"]["support"].get("chrome", [])
    ways = [support] if isinstance(support, dict) else support
    added = (w["version_added"] for w in ways if not {"flags", "prefix", "alternative_name"} & {*w})
    return min((float(v.lstrip("≤")) for v in added if v and v != "preview"), default=math.inf)


def _versions(root):
    """For each kind of name, the first version that had anything called so."""
    data = json.loads((root / _TABLES).read_text(encoding="utf-8"))
    owners = {**data["api"], **data["javascript"]["builtins"]}
    kinds = {
        "calls": [owners, *owners.values()],
        "properties": [data["css"]["properties"]],
        "selectors": [data["css"]["selectors"]],
        "rules": [data["css"]["at-rules"]],
    }
    found = defaultdict(dict)
    for kind, tables in kinds.items():
        for name, feature in (item for table in tables for item in table.items()):
            if "__compat" in feature:
                name = name.removesuffix("_static")
                found[kind][name] = min(found[kind].get(name, math.inf), _since(feature))
    return found


def faults(root):
    pages, versions = root / _PAGES, _versions(root)
    styles = [path for folder in _STYLED for path in (pages / folder).glob("*.css")]
    texts = {path: path.read_text(encoding="utf-8") for path in [*pages.rglob("*.js"), *styles]}
    own = {name for text in texts.values() for name in _DEFINED.findall(text)}
    return [
        f"{path.relative_to(root)}: Chromium {CHROMIUM} lacks {name}"
        for path, text in sorted(texts.items())
        for kind, pattern in _USES[path.suffix[1:]].items()
        for name in sorted({*re.findall(pattern, text)} - _HARMLESS)
        if versions[kind].get(name, 0) > CHROMIUM and not (kind == "calls" and name in own)
    ]
