// Judges each name once for each field that is wanted.
#include "runtime/tables/tree/misspelling.h"

#include <algorithm>
#include <utility>

#include "runtime/tables/layout/spelling.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::tree {
namespace {

// A name that some record has beside the wanted one means something else.
void add_neighbors(const Node& node, const std::string& loose,
                   std::unordered_set<const Name*>& names) {
  const auto is_wanted = [&](const Node& field) { return field.name->second == loose; };
  const bool has_it = node.is_object() && std::ranges::any_of(node.items, is_wanted);
  for (const Node& item : node.items) {
    if (has_it) names.insert(item.name);
    add_neighbors(item, loose, names);
  }
}

}  // namespace

bool could_mean(const std::string& name, std::string_view wanted) {
  if (utf8::is_text(name)) return misspelling_of(wanted, {&name, 1}).has_value();
  return std::ranges::any_of(wanted, [](char byte) { return static_cast<uint8_t>(byte) > 0x7f; });
}

const Node* MisspellingSearch::in_place_of(std::string_view wanted, const Node& record) {
  Progress& progress = progress_[wanted];
  if (std::exchange(progress.last_record, &record) == &record) return nullptr;
  for (const Node& field : record.items) {
    if (progress.cleared.contains(field.name)) continue;
    if (!is_read_(field.name) && could_mean(field.name->first, wanted)) {
      if (!std::exchange(progress.knows_neighbors, true)) {
        add_neighbors(root_, loose_name(wanted), progress.cleared);
      }
      if (!progress.cleared.contains(field.name)) return &field;
    }
    progress.cleared.insert(field.name);
  }
  return nullptr;
}

}  // namespace tare::io::tree
