import pytest

from tests.support import needs


@pytest.fixture
def drawn(office, tmp_path):
    """The colour in which LibreOffice draws each cell. By default they are those of an 8 by 9 board at B2."""
    needs.program("pdftoppm")
    from tests.support.drawing import colours

    def drawn(path, address="B2:J9", shape=(8, 9), change=None, sheet=0):
        document = office.open(path)
        if change:
            change(document)
        for style in document.StyleFamilies.getByName("PageStyles"):
            style.HeaderIsOn, style.FooterIsOn, style.PageScale = False, False, 100
        found = colours(document, tmp_path / "drawn.png", address, shape, sheet)
        document.close(True)
        return found

    return drawn
