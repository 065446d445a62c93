import pytest


@pytest.fixture
def make_files(tmp_path_factory):
    """Makes empty files under a new folder, since reading a layout opens none of them."""

    def make(names):
        folder = tmp_path_factory.mktemp("data")
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
        return folder

    return make
