from maxwidth._base.text_layout import table


def test_a_table_lines_up_wide_characters_and_accents():
    rows = [["name", "rows"], ["血糖値", "1"], ["e\u0301", "二"]]
    assert table(rows, "<>").splitlines() == ["  name     rows", "  血糖値      1", "  e\u0301          二"]
