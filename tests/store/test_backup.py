"""Backups."""

import random
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove.api.backup import backup, restore
from sitegrove.api.query import query
from sitegrove.store import UnknownSiteError
from sitegrove.store.backup import check_backup, read_backup
from sitegrove_loaders.errors import SitegroveError
from store.graphs import dump, lasting
from store.sample import comparable, load

FROZEN = Path(__file__).parent / "formats"
BACKUP, GRAPH = FROZEN / "backup-1.sitegrove", FROZEN / "graph-1.json"


def contents(store, name):
    snapshots = [store.read(name, info.id) for info in store.snapshots(name)]
    return [comparable((s.id, s.capture, s.analysis)) for s in snapshots]


def rewritten(folder, **members):
    """The frozen backup with other contents for the members whose names end so."""
    with zipfile.ZipFile(BACKUP) as old, zipfile.ZipFile(folder / "changed", "w") as new:
        for name in old.namelist():
            new.writestr(name, members.get(name.rpartition(".")[2], old.read(name)))
    return folder / "changed"


@pytest.mark.filterwarnings("ignore:.*is partial")
def test_a_site_moves_with_all_its_snapshots(store, stored, site_name, cli, tmp_path):
    cli("backup", stored.site, "--output", tmp_path / "site")
    assert "Added 2 snapshots" in cli("restore", tmp_path / "site", "--site", site_name).stderr
    assert contents(store, site_name) == contents(store, stored.site)
    assert lasting(dump(store, site_name)) == lasting(dump(store, stored.site))
    assert [file.name for file in tmp_path.iterdir()] == ["site"]
    for name in (site_name, stored.site):
        assert [row["site"] for row in query("collection", site=name)].count(name) == 2


def test_a_restore_adds_only_what_is_missing(store, site_name, tmp_path):
    past, current = load(store, site_name), load(store, site_name)
    backup(site_name, tmp_path / "site")
    assert restore(tmp_path / "site") == []
    store.prune(site_name, 1)
    assert [row["id"] for row in restore(tmp_path / "site")] == [past.id]
    assert [info.id for info in store.snapshots(site_name)] == [current.id, past.id]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"json": '{"format": 3}'}, "format 3.*Upgrade sitegrove"),
        ({"json": '{"format": 1, "site": "a", "snapshots": {"../a": 1}}'}, "damaged"),
        ({"json": '{"format": 1, "site": "a", "snapshots": {}}'}, "damaged"),
        ({"pack": b"\x80\x04cos\nsystem\n."}, "damaged"),
        ({"jsonl": '"too few"\n'}, "damaged"),
    ],
)
def test_a_backup_that_cannot_be_read_stores_nothing(store, site_name, tmp_path, members, message):
    with pytest.raises(SitegroveError, match=message):
        restore(rewritten(tmp_path, **members), site=site_name)
    with pytest.raises(UnknownSiteError):
        store.snapshots(site_name)


def test_damage_to_any_part_is_found_before_a_restore_begins(tmp_path):
    with zipfile.ZipFile(BACKUP) as archive:
        starts = [member.header_offset for member in archive.infolist()]
    for next_start in starts[1:]:
        data = bytearray(BACKUP.read_bytes())
        data[next_start - 40] ^= 0xFF
        (tmp_path / "damaged").write_bytes(data)
        with pytest.raises(SitegroveError, match="damaged"):
            check_backup(tmp_path / "damaged")


def test_a_pack_that_is_damaged_under_a_right_checksum_gives_one_line(tmp_path):
    with zipfile.ZipFile(BACKUP) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest, chance, refused = check_backup(BACKUP), random.Random(1), 0
    snapshot = next(iter(manifest.snapshots))
    for _ in range(150):
        name = f"{snapshot}/{chance.choice(['capture', 'analysis'])}.pack"
        data = bytearray(members[name])
        data[chance.randrange(len(data))] = chance.randrange(256)
        with zipfile.ZipFile(tmp_path / "site", "w") as archive:
            for member, content in (members | {name: bytes(data)}).items():
                archive.writestr(member, content)
        try:
            read_backup(tmp_path / "site", manifest, snapshot)
        except SitegroveError as error:
            assert str(error).endswith("damaged.")
            refused += 1
    assert refused > 50


def test_a_part_past_the_limit_is_refused_unread(tmp_path):
    with zipfile.ZipFile(BACKUP) as old, zipfile.ZipFile(tmp_path / "large", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
        new.filelist[0].file_size = 9 << 30
    with pytest.raises(SitegroveError, match="limit of 8 GiB"):
        check_backup(tmp_path / "large")


def test_a_wrong_path_is_named(stored, tmp_path):
    with pytest.raises(SitegroveError, match="Cannot read"):
        restore(tmp_path / "absent")
    with pytest.raises(SitegroveError, match="no sitegrove backup"):
        restore(GRAPH)
    for output in (tmp_path, tmp_path / "absent" / "site"):
        with pytest.raises(SitegroveError, match="Cannot write"):
            backup(stored.site, output)


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_a_damaged_file_gives_the_same_site_or_a_named_error(tmp_path_factory, share, flip, cut):
    def read(path):
        manifest = check_backup(path)
        return [comparable(read_backup(path, manifest, id_)) for id_ in manifest.snapshots]

    data = bytearray(BACKUP.read_bytes())
    place = int(share * len(data))
    data[place] ^= flip
    (path := tmp_path_factory.mktemp("damaged") / "site").write_bytes(data[:place] if cut else data)
    try:
        assert read(path) == read(BACKUP)
    except SitegroveError as error:
        assert str(path) in str(error)
