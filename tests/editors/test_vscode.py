"""The extension's files agree with each other and with the language. Needs no npm."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tools/editors/vscode"
MANIFEST = json.loads((FOLDER / "package.json").read_text())
OFFERS = MANIFEST["contributes"]
GRAMMAR = json.loads((FOLDER / OFFERS["grammars"][0]["path"]).read_text())
CLIENT = (FOLDER / MANIFEST["main"]).read_text()


def words_in_source(path, array):
    listed = re.search(rf"{array}\b[^{{]*{{(.*?)}}[;)]", (ROOT / path).read_text(), re.DOTALL)
    return set(re.findall(r'"(\w+)"', listed[1]))


def words_in_grammar(rule, which=slice(None)):
    """The words in each pattern's first group of bare words."""
    patterns = GRAMMAR["repository"][rule]["patterns"][which]
    groups = [re.search(r"\(([a-z|]+)\)", pattern["match"])[1] for pattern in patterns]
    return set("|".join(groups).split("|"))


def test_the_grammar_knows_exactly_the_words_of_the_language():
    assert words_in_grammar("reserved") == words_in_source("grammar/parse.cpp", "kReserved")
    keywords = words_in_source("grammar/parser/landmarks.cpp", "kKeywords")
    assert words_in_grammar("declaration") == keywords
    types = words_in_source("grammar/parser/vocabulary.h", "kTypeWords")
    assert words_in_grammar("type", slice(1)) == types


def test_every_rule_of_the_grammar_is_used_and_defined():
    included = re.findall(r'"include": "#(\w+)"', json.dumps(GRAMMAR))
    assert set(included) == set(GRAMMAR["repository"])


def test_the_manifest_agrees_with_the_other_files():
    (language,) = OFFERS["languages"]
    assert language["extensions"] == [".tare"]
    assert OFFERS["grammars"][0]["language"] == language["id"]
    assert OFFERS["grammars"][0]["scopeName"] == GRAMMAR["scopeName"]
    assert f'language: "{language["id"]}"' in CLIENT
    configuration = json.loads((FOLDER / language["configuration"]).read_text())
    assert configuration["comments"]["lineComment"] == "#"
    commands = [command["command"] for command in OFFERS["commands"]]
    assert re.findall(r'registerCommand\("(.*?)"', CLIENT) == commands


def test_an_untrusted_folder_can_change_no_setting():
    restricted = MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert restricted == list(OFFERS["configuration"]["properties"]) == ["tare.path"]


def test_the_version_is_that_of_tare():
    version = re.search(r"project\(tare VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert MANIFEST["version"] == version
    assert f"tare-{version}.vsix" in (ROOT / "docs/editors.md").read_text()


def test_the_lock_file_matches_the_manifest_and_names_no_registry():
    packages = json.loads((FOLDER / "package-lock.json").read_text())["packages"]
    for field in ("version", "dependencies", "devDependencies"):
        assert packages[""][field] == MANIFEST[field]
    assert [name for name, package in packages.items() if "resolved" in package] == []
