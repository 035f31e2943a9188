// What the fuzzer feeds, and what the tests replay its findings through.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tare::fuzz {

// Gives what a user would see, in short. Whatever it throws is a fault in Tare.
using Target = std::string (*)(std::string_view input);

Target target_called(std::string_view name);

// A rule file. After a form feed comes the text of `lib.tare`, which it may import.
std::string try_rules(std::string_view input);

// A line that declares the table, as `declaration.h` describes, and then the file.
std::string try_delimited(std::string_view input);
std::string try_json(std::string_view input);
std::string try_yaml(std::string_view input);
std::string try_toml(std::string_view input);
std::string try_xml(std::string_view input);
std::string try_godot(std::string_view input);
std::string try_sylk(std::string_view input);
// The same, with the file as `workbook_parts.h` describes.
std::string try_workbook(std::string_view input);
std::string try_open_document(std::string_view input);

// A spreadsheet's formula, which is parsed, and then followed and translated in a small workbook.
std::string try_formula(std::string_view input);

// Takes the text up to the first `mark` off `text`, and the mark too.
inline std::string_view take_until(char mark, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

inline void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

}  // namespace tare::fuzz
