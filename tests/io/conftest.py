import pytest

import unseen


@pytest.fixture
def read(tmp_path):
    """Save some text or bytes, and read the file."""

    def save_and_read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return unseen.read(path, **options)

    return save_and_read
