// What `apply` and `--write` have changed, for a person.
#pragma once

#include <string>

#include "support/values/value.h"

namespace tare::cli {

// Both take the record of `apply`. A line for each change, with its place.
std::string applied_changes_text(const Record& applied);
// Which files were written, or would be.
std::string applied_note(const Record& applied);

// Both of those for `--write`, whose record is missing if there was no answer to write.
std::string written_answer_note(const Value& applied);

}  // namespace tare::cli
