import pytest

import lifexl


@pytest.fixture(scope="session")
def blank(tmp_path_factory):
    """A glider's worksheet: six boards of 6x7, at B5, I5 and P5, and at B13, I13 and P13."""
    folder = tmp_path_factory.mktemp("worksheet")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lifexl.storage.files.cache_folder", lambda: folder / "cache")
        lifexl.export("glider", folder / "worksheet.xlsx", blank=True, key=folder / "key.xlsx")
    return folder / "worksheet.xlsx"
