"""A notice is a str with a code, and with a wording for reports."""

import copy
import json
import pickle

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from maxwidth._base.errors import notice_of
from maxwidth._files.opening import open_table
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch
from samples import normals

NOTICE = mw.Notice("title_rows", "Row 1 is 'Jones'.", "Row 1 is a title.")


def test_a_notice_behaves_as_its_sentence():
    sentence = "Row 1 is 'Jones'."
    assert {sentence: 1}[NOTICE] == 1
    assert (repr(NOTICE), json.dumps([NOTICE])) == (repr(sentence), json.dumps([sentence]))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_notice_keeps_its_code_in_a_pickle_that_names_nothing_private(protocol):
    pickled = pickle.dumps(NOTICE, protocol)
    assert b"_base" not in pickled
    for again in (pickle.loads(pickled), copy.deepcopy(NOTICE)):
        assert (again, again.code, again.in_a_report) == (NOTICE, "title_rows", "Row 1 is a title.")


def test_the_notices_of_a_fit_have_codes():
    x, y = normals(300)
    result = pickle.loads(pickle.dumps(mw.fit(np.append(x[2:] + 9, [np.nan, 87654.25]), y, holdout=0.3)))
    assert {"rows_missing", "possible_codes", "held_out"} <= {notice.code for notice in result.notices}
    assert "87654" not in result.to_html()


def test_what_is_said_of_files_has_a_wording_with_no_cell_and_no_folder(tmp_path):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    files[0].write_text("Patients of Dr Jones\nx,y\n1,0\n,\n2,1\n3,1\n")
    files[1].write_text("Patients of Dr Smith\nx,y\n4,0\n5,1\n6,1\n")
    scratch = Scratch()
    table = open_table(list(map(str, files)), Reading(), ["x", "y"], scratch)
    error = table.bad_cell(0, pl.col("column_1") == "5", "which is odd.")
    notices = [*table.account(), notice_of(error)._within("skipped", "Skipped 'x'. ")]
    assert [notice.code for notice in notices] == ["title_rows", "empty_rows", "skipped"]
    assert all(str(tmp_path) in notice for notice in notices)
    assert [notice.in_a_report for notice in notices] == [
        "Row 1 of a.csv is a title, and was left out. So was 1 row of 1 other file.",
        "In 'a.csv': 1 empty row among the data was left out.",
        "Skipped 'x'. Row 4 of b.csv of column 'x' could not be used.",
    ]
