"""The one writer: what is simbattle's own and unchanged is replaced, and nothing else is lost."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image

from simbattle import RunError
from simbattle.files import outputs, write_bytes
from tests.processes import ROOT

SAMPLES = ROOT / "tests/samples"
SMALL = "--board 4x4 --fleet 2"
ODDS = f"odds {SMALL}"
COMPARE = f"compare easy hard {SMALL} --workers 1 --out . --games"
# The file, and two commands that give it different contents.
WRITERS = [
    *(
        (name, f"{ODDS} --out {name}", f"{ODDS} --title Other --out {name}")
        for name in ("a.svg", "a.png", "a.pdf")
    ),
    ("a.gif", *(f"replay {SMALL} --shot {shot} --out a.gif" for shot in (0, 1))),
    (
        "a.txt",
        *(f"hide hunt {SMALL} --games 2000 --workers 1 --seed {s} --out a.txt" for s in "01"),
    ),
    ("bench.json", *(f"bench --strategy hunt --workers 1 --out . --games {n}" for n in (5, 6))),
    *((name, f"{COMPARE} 5", f"{COMPARE} 6") for name in ("report.md", "ranking.csv")),
]


def set_aside(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.earlier-*"))]


@pytest.mark.parametrize(("name", "first", "second"), WRITERS, ids=[w[0] for w in WRITERS])
def test_only_our_own_unchanged_file_is_replaced(cli, folder, name, first, second):
    path = folder / name
    path.write_bytes(b"my thesis")
    assert "didn't write it" in cli(first, status=2).err
    assert [each.name for each in folder.iterdir()] == [name]
    assert ".earlier-1" in cli(first, "--force").err
    ours = path.read_bytes()
    path.chmod(0o600)
    cli(second)
    assert path.read_bytes() != ours
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_bytes(edited := path.read_bytes() + b"my note\n")
    assert "was edited" in cli(first, status=2).err
    cli(first, "--force")
    assert set_aside(folder) == [b"my thesis", edited]


def test_a_sealed_file_is_still_of_its_format(cli, folder):
    for name in ("a.svg", "a.png", "a.pdf", "a.gif"):
        cli(f"replay {SMALL} --shot 1 --out {name}")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    with Image.open("a.png") as picture:
        picture.verify()  # every chunk's CRC
    with Image.open("a.gif") as animation:
        assert animation.n_frames == 2
    pdf = (folder / "a.pdf").read_bytes()
    word, offset, end = pdf.split()[-3:]
    assert (word, pdf[int(offset) :][:4], end) == (b"startxref", b"xref", b"%%EOF")
    shown = cli("bench --strategy hunt --workers 1 --games 5 --out . --json").json
    assert json.loads((folder / "bench.json").read_text()).items() >= shown.items()


def test_line_endings_are_no_edit(cli, folder):
    cli(f"{ODDS} --out a.svg")
    for path in folder.glob("a.*"):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert cli("odds --board 5x4 --fleet 2 --out a.svg --json").json["data"] == "a.csv"
    assert not set_aside(folder)


@pytest.mark.parametrize(
    ("sample", "name", "command"),
    [
        ("chart-1/means.svg", "a.svg", f"{ODDS} --out a.svg"),
        ("experiment-1-charts/figures/claims.svg", "a.svg", f"replay {SMALL} --out a.svg"),
        ("hardest-1.txt", "a.txt", WRITERS[4][1]),
    ],
)
def test_a_released_file_without_a_checksum_is_kept_without_force(
    cli, folder, sample, name, command
):
    shutil.copy(SAMPLES / sample, name)
    assert "may have been edited" in cli(command).err
    assert set_aside(folder) == [(SAMPLES / sample).read_bytes()]


def test_a_released_folder_is_replaced_as_far_as_its_manifest_vouches(cli, folder):
    shutil.copytree(SAMPLES / "experiment-2", folder, dirs_exist_ok=True)
    cli("experiment study.toml --seed 1")
    assert not list(folder.rglob("*.earlier-*"))


@pytest.mark.parametrize("damage", [lambda text: text[:99], "<<<<<<< ours\n{}".format, str.upper])
def test_a_damaged_manifest_is_called_that(cli, folder, damage):
    (folder / "e.toml").write_text('out = "."\ngames = 5\nstrategies = "hard"\ncharts = []')
    cli("experiment e.toml")
    manifest = folder / "manifest.json"
    manifest.write_text(damaged := damage(manifest.read_text()))
    assert "manifest.json is damaged" in cli("experiment e.toml", status=2).err
    assert "manifest.json is damaged" in cli("experiment e.toml --check", status=1).out
    cli("experiment e.toml --force")
    assert set_aside(folder) == [damaged.encode()]


def test_a_folder_that_was_half_written_is_still_ours(cli, folder, monkeypatch):
    def until_the_disk_is_full(path, content):
        if path.name == "ranking.csv":
            raise RunError("no space")
        write_bytes(path, content)

    (folder / "e.toml").write_text('out = "."\ngames = 5\nstrategies = "hard"\ncharts = []')
    cli("experiment e.toml")
    with monkeypatch.context() as patch:
        patch.setattr(outputs, "write_bytes", until_the_disk_is_full)
        cli("experiment e.toml --seed 1", status=1)
    cli("experiment e.toml --seed 2")
    assert not set_aside(folder)


@pytest.mark.parametrize("content", [b"", b"longer than it was"])
def test_links_stay(folder, content):
    (folder / "file").write_bytes(b"as it was")
    (folder / "twin").hardlink_to("file")
    (folder / "link").symlink_to("file")
    write_bytes(folder / "link", content)
    assert (folder / "link").is_symlink()
    assert {path.read_bytes() for path in folder.iterdir()} == {content}


@pytest.mark.parametrize("may_chown", [True, False])
def test_the_owner_stays(folder, monkeypatch, may_chown):
    def refuse(*_):
        raise PermissionError

    (path := folder / "file").write_bytes(b"old")
    try:
        os.chown(path, 1234, 5678)
    except (PermissionError, AttributeError):
        pytest.skip("only root can give a file away")
    if not may_chown:
        monkeypatch.setattr(os, "chown", refuse)
    write_bytes(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid, path.read_bytes()) == (1234, 5678, b"new")


@pytest.mark.parametrize(
    "command",
    [
        "run --games 5 --out loop",
        "run --games 5 --out loop/games.parquet",
        "compare --games 5 --out loop",
        f"{ODDS} --out loop/a.svg",
        "hide hunt --games 2000 --out loop",
        f"run --games 5 --out {'戦' * 90}.parquet",
        f"{ODDS} --out new/{'戦' * 90}.svg",
    ],
)
def test_a_name_that_cannot_be_written_is_refused(cli, folder, command):
    (folder / "loop").symlink_to("loop")
    assert "can't write" in cli(command, status=2).err


def test_a_name_of_80_wide_characters(cli, folder):
    (path := folder / f"{'戦' * 80}.parquet").write_text("mine")
    assert cli("run --games 5 --force --json --out", path).json["games"] == 5
    assert set_aside(folder) == [b"mine"]
