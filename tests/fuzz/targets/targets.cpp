// Names the targets.
#include "tests/fuzz/targets/targets.h"

namespace tare::fuzz {

Target target_called(std::string_view name) {
  if (name == "rules") return try_rules;
  if (name == "delimited") return try_delimited;
  if (name == "json") return try_json;
  if (name == "sylk") return try_sylk;
  if (name == "workbook") return try_workbook;
  throw std::invalid_argument("there is no fuzzing target called " + std::string(name));
}

}  // namespace tare::fuzz
