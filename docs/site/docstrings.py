"""Corrections to what Griffe reads from the docstrings, for the Python reference."""

import griffe


class OwnDefaults(griffe.Extension):
    """Griffe gives all of an entry such as "holdout, seed" the first one's type and default. Give each its own."""

    def on_function(self, *, func, **_):
        correct(func)

    def on_class(self, *, cls, **_):
        if (
            "without" in cls.keywords
        ):  # an estimator, which gets the options of `fit` only when it is imported
            cls.docstring.parser_options = {"warn_unknown_params": False}
            correct(cls)


def correct(documented):
    for section in documented.docstring.parsed if documented.docstring else ():
        if section.kind is griffe.DocstringSectionKind.parameters:
            for entry in section.value:
                entry.annotation = entry.value = None
                if entry.name in documented.parameters:
                    declared = documented.parameters[entry.name]
                    entry.annotation, entry.value = declared.annotation, declared.default
