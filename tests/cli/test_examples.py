from pathlib import Path


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_it_lists_each_model_with_its_title(run, examples):
    result = run("examples")
    titles = dict(line.split(maxsplit=1) for line in result.stdout.splitlines())
    assert titles.keys() == {path.name for path in examples.glob("*.bn")}
    assert titles["disease_test.bn"] == "A rare disease and an imperfect test: Bayes' rule"
    assert list(Path().iterdir()) == []


def test_it_copies_them_into_a_new_folder(run, examples):
    assert run("examples", "course/week1").exit_code == 0
    assert contents("course/week1") == contents(examples)
    assert contents("course/week1/exam") == contents(examples / "exam")
    assert "95/2093" in run("ask", "course/week1/disease_test.bn", "P(Disease | Test)").stdout


def test_an_edited_copy_is_kept(run):
    run("examples", "mine")
    Path("mine/murder.bn").write_text("my notes")
    result = run("examples", "mine")
    assert Path("mine/murder.bn").read_text() == "my notes"
    assert result.exit_code == 0
    assert ["murder.bn" in line for line in result.stderr.splitlines()] == [True]


def test_a_file_in_the_way_is_an_error(run):
    Path("taken").write_text("")
    assert run("examples", "taken").exit_code == 2
    assert "cannot make the folder" in run("examples", "taken/below").stderr
