import os
import sys

import pytest

from sitegrove.destination import Destination
from sitegrove_loaders.errors import SitegroveError

if sys.platform != "win32":  # which has neither modes nor a limit on a file's size
    import resource

    @pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
    def test_a_replaced_file_keeps_its_mode_also_while_it_is_written(tmp_path, mode):
        (path := tmp_path / "pages.csv").write_text("old")
        path.chmod(mode)
        with Destination(path) as destination, destination.open() as out:
            assert os.fstat(out.fileno()).st_mode & 0o777 == mode
            out.write(b"new")
        assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)

    def test_a_write_that_finds_no_room_is_one_line_and_spares_the_old_file(tmp_path):
        (path := tmp_path / "pages.csv").write_text("old")
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        with pytest.raises(SitegroveError, match=r"Cannot write .*pages\.csv"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
            try:
                with Destination(path) as destination, destination.open() as out:
                    out.write(bytes(2000))
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
            ("pages.csv", "old")
        ]
