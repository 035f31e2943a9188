// Writes a draft out as a rule file.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/init/draft.h"

namespace tare::init {

// Text in quotes.
std::string literal(std::string_view text);
std::string literal_list(std::vector<std::string> texts);
// Each of these three gives whole lines.
std::string comment(std::string_view text);
std::string column_line(const DraftColumn& column);
// A first rule, whose `let` has none of the names that are `taken`.
std::string warning_text(const Draft& draft, const DraftColumn& measured,
                         std::set<std::string> taken);
// With a space before its parentheses, or else empty.
std::string options_text(const FileOptions& options);
std::string type_text(const ColumnSpec& spec);

// The `table` declaration alone.
std::string table_text(const Draft& draft);

// The whole file: notes, the table, a first warning and a `show`.
std::string rule_text(const Draft& draft);

}  // namespace tare::init
