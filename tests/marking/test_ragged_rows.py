import symbn


def test_a_row_with_too_many_cells_is_left_for_review(tmp_path):
    (tmp_path / "quiz.bn").write_text("P(A) = 1/2\nask P(A)\n")
    (tmp_path / "class.csv").write_text("id,Q1\nann,1/2\nbob,0,5\ncyd,1/3\n")
    scripts = symbn.grade(tmp_path / "quiz.bn", tmp_path / "class.csv").scripts
    assert scripts[1].review[0].startswith("Row 3, column C: the row has 3 cells")
