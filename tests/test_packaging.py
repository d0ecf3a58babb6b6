"""The ZIP, the linked checkout and the wheel each give the provider."""

import json
import os
import shutil
import sys
import zipfile

import numpy as np
import pytest
from helpers import ROOT, command, read
from qgis.core import Qgis

needs_qgis_process = pytest.mark.skipif(
    not shutil.which("qgis_process") or Qgis.QGIS_VERSION_INT < 32400,
    reason="Debian 12's qgis_process launcher is broken (QGIS bug 57683)",
)
TOOL = ROOT / ".tools" / "plugin_folder.py"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return command(sys.executable, TOOL, "zip", tmp_path_factory.mktemp("dist")).stdout.strip()


def qgis_process(home, *arguments, **parameters):
    values = ["--", *(f"{key}={value}" for key, value in parameters.items())] if parameters else []
    return command("qgis_process", *arguments, *values, cwd=home, QGIS_CUSTOM_CONFIG_PATH=str(home)).stdout


def test_the_zip_is_one_clean_folder(package):
    names = zipfile.ZipFile(package).namelist()
    assert all(
        name.startswith("scdd_qgis/") and "__pycache__" not in name and "/." not in name for name in names
    )
    assert {
        f"scdd_qgis/{name}" for name in ("__init__.py", "metadata.txt", "LICENSE", "resources/icons/scdd.svg")
    } <= set(names)


@needs_qgis_process
def test_the_chain_through_qgis_process_from_the_zip(package, scene, mapped, tmp_path):
    def run(name, **parameters):
        return json.loads(qgis_process(tmp_path, "--json", "run", f"scdd:{name}", **parameters))["results"]

    zipfile.ZipFile(package).extractall(tmp_path / "profiles" / "default" / "python" / "plugins")
    qgis_process(tmp_path, "plugins", "enable", "scdd_qgis")
    model = run(
        "train_svdd",
        INPUT=scene.image,
        TRAINING=scene.labelled,
        CLASS_FIELD="code",
        CLASS_VALUE=1,
        OUTPUT="m.scdd",
    )
    result = run("classify", INPUT=scene.image, MODEL=model["OUTPUT"], OUTPUT="map.tif")
    assert np.array_equal(read(tmp_path / "map.tif"), read(mapped["OUTPUT"]))
    assert result["MAPPED_HA"] == pytest.approx(mapped["MAPPED_HA"])
    figures = run("assess", INPUT="map.tif", REFERENCE_RASTER=scene.reference, CLASS_VALUE=1)
    assert figures["TP"] + figures["FP"] == result["TARGET_PIXELS"]
    assert figures["F1"] > 0.9
    assert figures["AUC"] is None


SCRIPT = """
import os, sys
sys.path.insert(0, sys.argv[1])
from qgis.core import QgsApplication
application = QgsApplication([], False)
application.initQgis()
import scdd_qgis
scdd_qgis.register()
provider = application.processingRegistry().providerById("scdd")
print(scdd_qgis.__file__.startswith(sys.argv[1]), os.path.exists(provider.svgIconPath()), flush=True)
print(provider.versionInfo(), provider.algorithm("classify").id(), flush=True)
os._exit(0)
"""


def check_provider(folder):
    found, icon, version, algorithm = command(
        sys.executable, "-c", SCRIPT, folder, cwd=folder.parent
    ).stdout.split()
    assert (found, icon, algorithm) == ("True", "True", "scdd:classify")
    assert f"\nversion={version}\n" in (ROOT / "metadata.txt").read_text(encoding="utf-8")


def test_a_linked_checkout(tmp_path):
    for _ in range(2):
        command(sys.executable, TOOL, "link", f"{tmp_path}{os.sep}")
    assert (tmp_path / "python" / "plugins" / "scdd_qgis" / "metadata.txt").is_file()
    check_provider(tmp_path / "python" / "plugins")


def test_pip_install(tmp_path):
    command(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-index",
        "--target",
        tmp_path / "site",
        ROOT,
    )
    check_provider(tmp_path / "site")
