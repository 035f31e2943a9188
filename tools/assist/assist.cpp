// Finds the file that a query names, and runs the query on a stack that fits the checker.
#include "tools/assist/assist.h"

#include <algorithm>
#include <iterator>

#include "support/platform/large_stack.h"
#include "tools/assist/queries.h"
#include "tools/assist/site.h"

namespace tare::assist {
namespace {

template <class Query>
auto ask_about(const Source* source, const Query& query) {
  decltype(query(*source)) answer{};
  if (source != nullptr) on_large_stack([&] { answer = query(*source); });
  return answer;
}

}  // namespace

struct Analysis::State : Knowledge {
  using Knowledge::Knowledge;
};

Analysis::Analysis(const std::string& path, std::string_view text, FileAccess files)
    : state_(std::make_unique<State>(path, text, std::move(files))) {}

Analysis::~Analysis() = default;

const Diagnostics& Analysis::diagnostics() const { return state_->diagnostics; }

std::shared_ptr<const Model> Analysis::model() const {
  return has_errors(state_->diagnostics) ? nullptr : state_->model;
}

std::vector<std::shared_ptr<const Source>> Analysis::sources() const {
  std::vector<std::shared_ptr<const Source>> own;
  for (const auto& file : state_->model->files) {
    if (!state_->is_library(file->source.get())) own.push_back(file->source);
  }
  return own;
}

const Source* Analysis::source(const std::string& file) const { return state_->source(file); }

Completions Analysis::complete(const std::string& file, uint32_t offset) const {
  return ask_about(source(file),
                   [&](const Source& in) { return complete_at(*state_, in, offset); });
}

std::optional<Hover> Analysis::hover(const std::string& file, uint32_t offset) const {
  return ask_about(source(file), [&](const Source& in) { return hover_at(*state_, in, offset); });
}

std::vector<Span> Analysis::definition(const std::string& file, uint32_t offset) const {
  return ask_about(source(file), [&](const Source& in) {
    return mention_at(*state_, in, offset).value_or(Mention{}).definitions;
  });
}

std::vector<Span> Analysis::references(const std::string& file, uint32_t offset,
                                       bool with_definition) const {
  return ask_about(source(file), [&](const Source&) {
    std::vector<Span> spans;
    BySpan<bool> seen;
    for (const Span& declared : definition(file, offset)) {
      for (const Mention& mention : mentions_of(*state_, declared)) {
        if (!with_definition && mention.span == declared) continue;
        if (seen.emplace(mention.span, true).second) spans.push_back(mention.span);
      }
    }
    return spans;
  });
}

Renaming Analysis::prepare_rename(const std::string& file, uint32_t offset) const {
  if (source(file) == nullptr) return {kNothingToRename};
  return ask_about(source(file),
                   [&](const Source& in) { return rename_at(*state_, in, offset, {}); });
}

Renaming Analysis::rename(const std::string& file, uint32_t offset, const std::string& name) const {
  if (source(file) == nullptr) return {kNothingToRename};
  return ask_about(source(file),
                   [&](const Source& in) { return rename_at(*state_, in, offset, name); });
}

std::vector<OutlineItem> Analysis::outline(const std::string& file) const {
  return ask_about(source(file), [&](const Source& in) {
    const auto found = std::ranges::find(state_->model->files, &in,
                                         [](const auto& one) { return one->source.get(); });
    return outline_of(*state_, **found);
  });
}

Completions Analysis::complete_entry(std::string_view entry, uint32_t offset) const {
  if (offset > entry.size()) return {offset, offset};
  const auto typed = Source::make("entry", entry);
  const parser::Lexed lexed = tokens_of(*typed);
  const Token& first = lexed.tokens[parser::kEdgeTokens];
  const bool at_first =
      first.kind == TokenKind::Edge || (first.is_word() && offset <= first.span.end);
  const bool declares = parser::is_declaration_keyword(&first) && !at_first;
  const Source& root = state_->root();
  const auto completed = [&](std::string_view lead) {
    const std::string before = root.text() + "\n" + std::string(lead);
    const auto skipped = static_cast<uint32_t>(before.size());
    Completions found = Analysis(root.name(), before + std::string(entry), state_->files)
                            .complete(root.name(), skipped + offset);
    found.begin = std::max(found.begin, skipped) - skipped;
    found.end = std::max(found.end, skipped) - skipped;
    return found;
  };
  Completions found = completed(declares ? "" : "show ");
  if (at_first) std::ranges::move(completed("").items, std::back_inserter(found.items));
  return found;
}

}  // namespace tare::assist
