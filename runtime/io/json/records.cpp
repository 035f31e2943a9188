// Follows `path:`, and says what else it could be when it leads nowhere.
#include "runtime/io/json/records.h"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/wording.h"
#include "runtime/io/cells/text.h"
#include "runtime/io/json/outline.h"

namespace tare::io::json {

RecordSet::RecordSet(const Document& document, const std::string& path)
    : document_(document), path_(path), top_{&document.root} {
  // The first walk teaches the finder which spellings are different fields.
  finder_.follow(top_, path);
  const Reached reached = finder_.follow(top_, path);
  if (reached.rivals) {
    const auto& [first, second] = *reached.rivals;
    throw Error(error(fmt::format("`path:` could mean `{}` on line {} or `{}` on line {}",
                                  excerpt(first->name->first), first->line,
                                  excerpt(second->name->first), second->line))
                    .in_data(line_place(document.name, second->line))
                    .suggest("rename one of them, or take it out"));
  }
  const bool nothing_to_search = document.root.nested() && document.root.items.empty();
  leads_somewhere_ = !reached.spots.empty() || (nothing_to_search && path.starts_with('*'));
  // `units.*` in a file whose list of units is empty.
  if (const size_t star = path.find(".*"); !leads_somewhere_ && star != std::string::npos) {
    leads_somewhere_ = std::ranges::any_of(
        finder_.follow(top_, path.substr(0, star)).spots,
        [](const Spot* list) { return list->node->nested() && list->node->items.empty(); });
  }
  records_ = finder_.records_in(reached.spots);
}

std::optional<Diagnostic> RecordSet::dead_end() const {
  if (leads_somewhere_) return {};
  const std::vector<std::string> paths = other_paths(true);
  return error(fmt::format("{} has nothing at `{}`", document_.title, excerpt(path_)))
      .suggest(paths.empty() ? "take `path:` out" : name_help(path_, paths, "its tables"));
}

std::vector<std::string> RecordSet::other_paths(bool with_minor) const {
  std::vector<std::string> paths;
  for (const TablePath& table : tables_in(document_.root)) {
    if (!table.path.empty() && table.path != path_ && (with_minor || !table.minor)) {
      paths.push_back(table.path);
    }
  }
  return paths;
}

}  // namespace tare::io::json
