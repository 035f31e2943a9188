// Shows every digit, since these are the values that the files hold.
#include "tools/command/output/applied_text.h"

#include <fmt/format.h>

#include "runtime/tables/write/spelling.h"
#include "support/json/json.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/record_field.h"

namespace tare::cli {
namespace {

std::string applied_value(const Field& field) {
  if (field.value.is<std::string>()) return to_json(field.value);
  if (!field.value.is<double>()) return show_value(field.value, field.format, false);
  return io::readable_number(field.value.as<double>(), field.format);
}

}  // namespace

std::string applied_changes_text(const Record& applied) {
  std::string text;
  for (const Value& one : field_named(applied, "changes").value.as<List>()) {
    const auto& change = one.as<Record>();
    text +=
        printable(fmt::format(
            "{}: {}: {} -> {}", field_named(change, "place").value.as<std::string>(),
            field_named(change, "knob").value.as<std::string>(),
            applied_value(field_named(change, "old")), applied_value(field_named(change, "new")))) +
        '\n';
  }
  return text;
}

std::string applied_note(const Record& applied) {
  std::vector<std::string> files;
  for (const Value& file : field_named(applied, "files").value.as<List>())
    files.push_back(printable(file.as<std::string>()));
  if (files.empty()) return "the files have these values already, so nothing was written\n";
  return fmt::format(
      "{} {} to {}\n", field_named(applied, "written").value.as<bool>() ? "wrote" : "would write",
      counted(std::ssize(field_named(applied, "changes").value.as<List>()), "change"),
      list_names(files));
}

std::string written_answer_note(const Value& applied) {
  if (applied.is<Missing>()) return "nothing was written\n";
  return applied_changes_text(applied.as<Record>()) + applied_note(applied.as<Record>());
}

}  // namespace tare::cli
