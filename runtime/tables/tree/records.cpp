// Follows `path:`, and says what else it could be when it leads nowhere.
#include "runtime/tables/tree/records.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/tree/outline.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::io::tree {
namespace {

// A record of records is in doubt only where the others have lists.
const Spot* record_among_lists(const std::vector<const Spot*>& tables) {
  const auto is_list = [](const Spot* table) {
    return table->node->kind == Node::Array && !table->node->items.empty();
  };
  const auto unclear = std::ranges::find_if(tables, may_be_one_or_many);
  return unclear != tables.end() && std::ranges::any_of(tables, is_list) ? *unclear : nullptr;
}

}  // namespace

RecordSet::RecordSet(const Document& document, const std::string& path,
                     std::span<const std::string> blank_texts)
    : document_(document), path_(path), top_{&document.root}, finder_(document, blank_texts) {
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
    leads_somewhere_ =
        std::ranges::any_of(finder_.follow(top_, path.substr(0, star)).spots, [](const Spot* list) {
          return (list->node->nested() || list->node->is_record()) && list->node->items.empty();
        });
  }
  records_ = finder_.records_in(reached.spots);
  other_shape_ =
      reached.other_shape != nullptr ? reached.other_shape : record_among_lists(reached.spots);
}

std::optional<Diagnostic> RecordSet::other_shape() const {
  if (other_shape_ == nullptr) return {};
  const Node& node = *other_shape_->node;
  return error(fmt::format("the records are read from `{}`, but {}", excerpt(path_),
                           shape_in_words(other_shape_->path(), node)))
      .in_data(line_place(document_.name, node.line))
      .suggest(leads_somewhere_ ? "write it as the others are written" : help_with_path());
}

std::string RecordSet::help_with_path() const {
  const auto is_readable = [](const Name& name) { return utf8::is_text(name.first); };
  if (!std::ranges::all_of(document_.names, is_readable)) return kEncodingHelp;
  const std::vector<std::string> paths = other_paths(true);
  return paths.empty() ? "take `path:` out" : name_help(path_, paths, "its tables");
}

std::optional<Diagnostic> RecordSet::dead_end() const {
  if (leads_somewhere_) return {};
  return error(fmt::format("{} has nothing at `{}`", document_.title, excerpt(path_)))
      .suggest(help_with_path());
}

std::vector<std::string> RecordSet::other_paths(bool with_minor) const {
  std::vector<std::string> paths;
  for (const TablePath& table : tables_in(document_)) {
    if (!table.path.empty() && utf8::is_text(table.path) && table.path != path_ &&
        (with_minor || !table.minor)) {
      paths.push_back(table.path);
    }
  }
  return paths;
}

std::string path_of_records(const Document& document, const FileOptions& options, Span declared) {
  if (document.syntax != Syntax::CastleDb || (options.path && !options.sheet))
    return options.path.value_or("");
  std::vector<std::string> sheets;
  for (const Node& sheet : document.root.items) sheets.push_back(sheet.name->first);
  auto sheet = std::ranges::find(sheets, options.sheet);
  if (sheet == sheets.end()) {
    sheet = std::ranges::find_if(sheets, [&](const std::string& name) {
      return options.sheet ? fold_case(name) == fold_case(trim(*options.sheet))
                           : sheets.size() == 1;
    });
  }
  if (sheet != sheets.end()) return options.path ? step_into(*sheet, *options.path) : *sheet;
  for (std::string& name : sheets) name = excerpt(name);
  Diagnostic problem =
      options.sheet ? error(fmt::format("{} has no sheet called `{}`", document.title,
                                        excerpt(*options.sheet)))
                    : error(fmt::format("`sheet:` is needed to say which sheet of {} to read",
                                        document.title));
  if (!sheets.empty()) problem.suggest(name_help(options.sheet.value_or(""), sheets, "its sheets"));
  throw Error(problem.at(declared));
}

}  // namespace tare::io::tree
