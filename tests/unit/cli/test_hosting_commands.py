import socket

import pytest

from pynn.cli import COMMANDS, main


def test_site_writes_beside_other_files_and_can_be_run_again(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["site", str(tmp_path)]) == main(["site", str(tmp_path)]) == 0
    assert {"index.html", "sw.js", ".nojekyll", "notes.txt"} <= {p.name for p in tmp_path.iterdir()}


def test_site_never_overwrites_another_site(tmp_path, capsys):
    (tmp_path / "index.html").write_text("my home page")
    assert main(["site", str(tmp_path)]) == 1
    assert "index.html would be overwritten" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my home page"]


def test_serve_says_when_its_port_is_taken_or_impossible(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == main(["serve", "--port", "70000"]) == 1
    assert capsys.readouterr().err.splitlines() == [
        f"pynn serve: port {port} is in use. Choose another with --port.",
        "pynn serve: 70000 is not a port: choose one from 0 to 65535.",
    ]


@pytest.mark.parametrize("words", [[], ["fly"], *([name, "--nonsense"] for name in COMMANDS)])
def test_a_wrong_command_line_gets_one_line(words, capsys):
    with pytest.raises(SystemExit) as end:
        main(words)
    assert end.value.code == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
