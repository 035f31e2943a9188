// Finds the names that fit at the cursor, in a command or in Tare.
#include "tools/command/repl/completion.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "support/text/utf8.h"
#include "support/text/wording.h"
#include "tools/assist/assist.h"
#include "tools/command/repl/entry.h"
#include "tools/command/repl/prompt_commands.h"

namespace tare::cli {
namespace {

constexpr size_t kMostNamesListed = 100;

struct NamesAtCursor {
  size_t begin = 0;
  std::vector<std::string> names;
};

// Keys are in the data, which completing never reads.
NamesAtCursor names_in_command(const Model& model, std::string_view typed) {
  const size_t colon = typed.find(':');
  const size_t space = typed.find(' ', colon);
  if (space == std::string_view::npos) return {colon, prompt_command_names()};
  if (typed.find('=') != std::string_view::npos) return {};
  const bool explains = typed.substr(colon).starts_with(":explain");
  const size_t begin = std::min(typed.find_first_not_of(' ', space), typed.size());
  const size_t first_dot = typed.find('.');
  NamesAtCursor found{begin};
  if (first_dot == std::string_view::npos) {
    found.names = model.param_names();
    for (const std::string& table : model.table_names()) found.names.push_back(table + '.');
    for (const Definition& let : model.lets) {
      if (explains) found.names.push_back(let.name);
    }
    return found;
  }
  const int table = model.table_named(typed.substr(begin, first_dot - begin));
  found.begin = typed.rfind('.') + 1;
  if (table < 0 || found.begin == first_dot + 1) return {};
  for (const Column& column : model.tables[table].columns) {
    if (explains || (column.is_input() && !column.key) || column.is_param())
      found.names.push_back(column.name);
  }
  return found;
}

NamesAtCursor names_in_rules(TypedRules& rules, std::string_view entry, size_t cursor) {
  const assist::Analysis analysis(std::string(TypedRules::kRootName), rules.root_text(),
                                  rules.access());
  const assist::Completions offered = analysis.complete_entry(entry, static_cast<uint32_t>(cursor));
  NamesAtCursor found{std::min<size_t>(offered.begin, cursor)};
  for (const assist::Completion& item : offered.items) found.names.push_back(item.insert);
  return found;
}

std::string wrapped_names(const std::set<std::string>& names, size_t width) {
  std::string text;
  size_t used = 0;
  size_t listed = 0;
  for (const std::string& name : names) {
    const std::string word = listed < kMostNamesListed ? name : "...";
    if (used > 0 && used + 2 + display_width(word) >= width) {
      text += '\n';
      used = 0;
    }
    const std::string spaced = used > 0 ? "  " + word : word;
    text += spaced;
    used += display_width(spaced);
    if (listed++ == kMostNamesListed) break;
  }
  return text + '\n';
}

}  // namespace

edit::Offer complete_at_prompt(Session& session, std::string_view entry, size_t cursor,
                               size_t width) {
  const std::string_view before = entry.substr(0, cursor);
  // With nothing before it on the line, a tab is indentation, typed or pasted.
  if (trimmed_entry(before.substr(before.rfind('\n') + 1)).empty()) return {.inserted = "  "};
  const NamesAtCursor found = trimmed_entry(before).starts_with(':')
                                  ? names_in_command(session.model(), before)
                                  : names_in_rules(session.rules(), entry, cursor);
  const std::string_view typed = before.substr(found.begin);
  std::set<std::string> fitting;
  for (const std::string& name : found.names) {
    if (name.starts_with(typed) && printable(name) == name) fitting.insert(name);
  }
  if (fitting.empty()) return {};
  const std::string& first = *fitting.begin();
  auto shared =
      static_cast<size_t>(std::ranges::mismatch(first, *fitting.rbegin()).in1 - first.begin());
  while (shared > typed.size() && utf8::is_continuation(first[shared])) --shared;
  if (shared > typed.size() || fitting.size() == 1)
    return {.inserted = first.substr(typed.size(), shared - typed.size())};
  return {.listing = wrapped_names(fitting, width)};
}

}  // namespace tare::cli
