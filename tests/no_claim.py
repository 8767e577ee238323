"""A fit that is refused claims nothing, so the tests of the guarantee count it as no miss."""

from contextlib import contextmanager

import maxwidth as mw


@contextmanager
def unless_no_cut_meets_the_target():
    try:
        yield
    except mw.InputError as error:
        if "cannot guarantee" not in str(error) and "beats calling every row" not in str(error):
            raise
