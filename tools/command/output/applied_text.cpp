// Shows every digit, since these are the values that the files hold.
#include "tools/command/output/applied_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/write/spelling.h"
#include "support/json/json.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::cli {
namespace {

const Field& applied_field(const Record& record, std::string_view name) {
  return *std::ranges::find(record, name, &Field::name);
}

std::string applied_value(const Field& field) {
  if (field.value.is<std::string>()) return to_json(field.value);
  if (!field.value.is<double>()) return show_value(field.value, field.format, false);
  return io::readable_number(field.value.as<double>(), field.format);
}

}  // namespace

std::string applied_changes_text(const Record& applied) {
  std::string text;
  for (const Value& one : applied_field(applied, "changes").value.as<List>()) {
    const auto& change = one.as<Record>();
    text += printable(fmt::format("{}: {}: {} -> {}",
                                  applied_field(change, "place").value.as<std::string>(),
                                  applied_field(change, "knob").value.as<std::string>(),
                                  applied_value(applied_field(change, "old")),
                                  applied_value(applied_field(change, "new")))) +
            '\n';
  }
  return text;
}

std::string applied_note(const Record& applied) {
  std::vector<std::string> files;
  for (const Value& file : applied_field(applied, "files").value.as<List>())
    files.push_back(printable(file.as<std::string>()));
  if (files.empty()) return "the files have these values already, so nothing was written\n";
  return fmt::format(
      "{} {} to {}\n", applied_field(applied, "written").value.as<bool>() ? "wrote" : "would write",
      counted(std::ssize(applied_field(applied, "changes").value.as<List>()), "change"),
      list_names(files));
}

std::string written_answer_note(const Value& applied) {
  if (applied.is<Missing>()) return "nothing was written\n";
  return applied_changes_text(applied.as<Record>()) + applied_note(applied.as<Record>());
}

}  // namespace tare::cli
