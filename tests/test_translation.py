"""Every interface string has a Chinese translation, and the language changes nothing that scripts use."""

import json
import re
import runpy
import string
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, command, read
from qgis.PyQt.QtCore import QCoreApplication

from scdd_qgis import translation
from scdd_qgis.text import tr

TOOL = runpy.run_path(str(ROOT / ".tools" / "translations.py"))
TS = ROOT / "i18n" / "scdd_zh_CN.ts"
CHINESE = TOOL["finished"](TS)


def fields(text):
    return sorted(str(field) for _, *field in string.Formatter().parse(text) if field[0] is not None)


def has_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]", text))


@pytest.fixture
def speak(monkeypatch):
    def speak(locale):
        monkeypatch.setattr(translation, "_user_locale", lambda: locale)
        translation.install()

    yield speak
    translation.remove()


def test_every_string_is_a_literal_with_a_finished_translation():
    assert set(TOOL["sources"](ROOT / "scdd_qgis")) == set(CHINESE), "Run 'make translations', and translate."


def test_translations_keep_fields_formats_and_paragraphs():
    for source, chinese in CHINESE.items():
        assert (fields(chinese), chinese.count("\n")) == (fields(source), source.count("\n")), source


def test_a_quoted_title_is_quoted_as_it_is_translated():
    quotes = [
        (source, title)
        for source in CHINESE
        for title in re.findall(r"'([A-Z][^']+)'", source)
        if title in CHINESE
    ]
    assert "Match bands by position" in {title for _, title in quotes}
    assert [source for source, title in quotes if f"“{CHINESE[title]}”" not in CHINESE[source]] == []


def test_the_compiled_file_agrees_with_its_source(speak):
    speak("zh_CN")
    assert {source: QCoreApplication.translate(translation.CONTEXT, source) for source in CHINESE} == CHINESE


@pytest.mark.parametrize(
    ("locale", "title"),
    [
        ("zh-Hans", "分类"),
        ("zh_SG", "分类"),
        *((name, "Classify") for name in ("zh-Hant", "zh_TW", "de", "C")),
    ],
)
def test_only_simplified_chinese_is_translated_and_only_until_removal(speak, locale, title):
    speak(locale)
    speak(locale)
    assert tr("Classify") == title
    translation.remove()
    assert tr("Classify") == QCoreApplication.translate(translation.CONTEXT, "Classify") == "Classify"


def test_the_tool_keeps_translations_adds_new_strings_and_drops_old_ones(tmp_path):
    (tmp_path / "a.py").write_text('tr("Image"), text.tr("A <new> " "{x}", x=tr("Image")), str("no")')
    copy = tmp_path / TS.name
    copy.write_bytes(TS.read_bytes())
    for _ in range(2):
        assert TOOL["update"](copy, TOOL["sources"](tmp_path)) == ["A <new> {x}"]
    assert TOOL["finished"](copy) == {"Image": "影像"}
    assert "Machine-translated" in copy.read_text(encoding="utf-8")
    (tmp_path / "b.py").write_text('\ntr(f"{x}")')
    with pytest.raises(ValueError, match=r"b\.py:2: tr needs a string literal"):
        TOOL["sources"](tmp_path)


SCRIPT = """
import json, os, sys
plugins, locale, image, training = sys.argv[1:]
sys.path.insert(0, plugins)
from qgis.core import *
application = QgsApplication([], False)
application.initQgis()
QgsSettings().setValue("locale/overrideFlag", bool(locale))
QgsSettings().setValue("locale/userLocale", locale)
import scdd_qgis
scdd_qgis.register()
provider = application.processingRegistry().providerById("scdd")

def run(name, **parameters):
    feedback = QgsProcessingFeedback()
    results, _ = provider.algorithm(name).run(parameters, QgsProcessingContext(), feedback)
    return results, feedback.textLog()

def interface(algorithm):
    parameters = [
        (p.name(), str(p.defaultValue()), p.options() if p.type() == "enum" else None)
        for p in algorithm.parameterDefinitions()
    ]
    return algorithm.groupId(), parameters, [output.name() for output in algorithm.outputDefinitions()]

seen = {
    "titles": [text for a in provider.algorithms() for text in (a.displayName(), a.group())],
    "interface": {a.id(): interface(a) for a in provider.algorithms()},
    "error": run("train_svdd", INPUT=image, TRAINING=training, CLASS_FIELD="cover", CLASS_VALUE="rice",
                 OUTPUT="./m.scdd")[1],
    "trained": run("train_gaussian", INPUT=image, TRAINING=training, CLASS_FIELD="cover", CLASS_VALUE="crop",
                   OUTPUT="./m.scdd")[0],
    "mapped": run("classify", INPUT=image, MODEL="./m.scdd", OUTPUT="./map.tif")[0],
}
scdd_qgis.classFactory(None).unload()
seen["unloaded"] = scdd_qgis.text.tr("Classify"), application.translate("SCDD", "Classify")
print(json.dumps(seen), flush=True)
os._exit(0)
"""


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    package = command(sys.executable, ROOT / ".tools" / "plugin_folder.py", "zip", folder).stdout.strip()
    zipfile.ZipFile(package).extractall(folder)
    return folder


@pytest.fixture(scope="module")
def fresh_process(plugins, scene, tmp_path_factory):
    def start(locale, system="C.UTF-8"):
        home = tmp_path_factory.mktemp("home")
        places = dict.fromkeys(("QGIS_CUSTOM_CONFIG_PATH", "XDG_CONFIG_HOME"), str(home))
        arguments = sys.executable, "-c", SCRIPT, plugins, locale, scene.image, scene.labelled
        printed = command(*arguments, cwd=home, LC_ALL=system, LANGUAGE="", **places).stdout
        return json.loads(printed) | {"map": read(home / "map.tif")}

    return start


@pytest.fixture(scope="module")
def english(fresh_process):
    return fresh_process("en_US", system="zh_CN.UTF-8")


def test_the_zip_holds_the_compiled_file(plugins):
    name = Path("i18n", "scdd_zh_CN.qm")
    assert (plugins / "scdd_qgis" / name).read_bytes() == (ROOT / name).read_bytes()


def test_the_users_choice_of_english_beats_the_systems_chinese(english):
    assert not has_chinese("".join(english["titles"]))
    assert "There is no class 'rice'" in english["error"]


@pytest.mark.parametrize("locale", [("zh_CN",), ("zh_Hans",), ("zh",), ("", "zh_CN.UTF-8")], ids="".join)
def test_a_fresh_process_speaks_chinese_and_gives_scripts_the_same(fresh_process, english, locale):
    chinese = fresh_process(*locale)
    assert [title for title in chinese["titles"] if not has_chinese(title)] == []
    assert "没有类别“rice”" in chinese["error"]
    assert chinese["mapped"]["TARGET_PIXELS"] > 0
    for part in ("interface", "trained", "mapped"):
        assert chinese[part] == english[part]
    assert np.array_equal(chinese["map"], english["map"])
    assert chinese["unloaded"] == ["Classify", "Classify"]
