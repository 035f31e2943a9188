// Names the targets.
#include "tests/fuzz/targets/targets.h"

namespace tare::fuzz {

Target target_called(std::string_view name) {
  if (name == "rules") return try_rules;
  if (name == "delimited") return try_delimited;
  if (name == "json") return try_json;
  if (name == "yaml") return try_yaml;
  if (name == "toml") return try_toml;
  if (name == "xml") return try_xml;
  if (name == "godot") return try_godot;
  if (name == "sylk") return try_sylk;
  if (name == "workbook") return try_workbook;
  if (name == "ods") return try_open_document;
  if (name == "formula") return try_formula;
  throw std::invalid_argument("there is no fuzzing target called " + std::string(name));
}

}  // namespace tare::fuzz
