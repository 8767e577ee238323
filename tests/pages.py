"""Read a report as a browser with its scripts off would."""

import json
from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text, self.tables, self.by_id, self._open = (
            [],
            [],
            "",
            [],
            {},
            (None, None),
        )
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]
        self._open = tag, dict(attrs).get("id")
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("th", "td"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        self._open = None, None

    def handle_data(self, data):
        tag, name = self._open
        self.text += "" if tag in ("script", "style") else data
        if tag in ("th", "td"):
            self.tables[-1][-1][-1] += data
        if name:
            self.by_id[name] = data

    @property
    def stops(self):
        return json.loads(self.by_id["stops"])
