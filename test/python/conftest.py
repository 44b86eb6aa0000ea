import os
import subprocess
from pathlib import Path

import phantoms
import pytest
import SimpleITK as sitk
import vesseltubes


@pytest.fixture(scope="session")
def pixels():
    array = phantoms.retina()[0]
    array.flags.writeable = False
    return array


@pytest.fixture(scope="session")
def truth():
    return phantoms.retina()[1]


@pytest.fixture(scope="session")
def result(pixels):
    return vesseltubes.segment(pixels)


@pytest.fixture
def placed(pixels):
    """The photograph as a SimpleITK image that is scaled, shifted and turned."""
    image = sitk.GetImageFromArray(pixels, isVector=True)
    image.SetSpacing((0.02, 0.02))
    image.SetOrigin((-7.0, 11.0))
    image.SetDirection((0.0, -1.0, 1.0, 0.0))
    return image


@pytest.fixture
def png(pixels, tmp_path):
    path = tmp_path / "eye.png"
    sitk.WriteImage(sitk.GetImageFromArray(pixels, isVector=True), path)
    return path


@pytest.fixture(scope="session")
def command():
    program = os.environ.get("VESSELTUBES_COMMAND", "vesseltubes")

    def run(*arguments, status=0):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr

    return run


@pytest.fixture(scope="session")
def data():
    if "VESSELTUBES_DATA" not in os.environ:
        pytest.skip("VESSELTUBES_DATA does not name the folder of real images")
    return Path(os.environ["VESSELTUBES_DATA"])
