// Finds mentions in the index, and among the words that a mistake kept out of it.
#include <algorithm>

#include "tools/assist/site.h"

namespace tare::assist {
namespace {

const Mention* indexed_at(const Knowledge& knowledge, const Source& source, uint32_t offset) {
  const std::vector<Mention>& all = knowledge.index().mentions.at(&source);
  const auto found =
      std::ranges::upper_bound(all, offset, {}, [](const Mention& one) { return one.span.begin; });
  return found != all.begin() && offset < found[-1].span.end ? &found[-1] : nullptr;
}

bool is_well_formed_at(const Knowledge& knowledge, const Source& source, uint32_t offset) {
  for (const auto& file : knowledge.model->files) {
    if (file->source.get() != &source) continue;
    return std::ranges::any_of(file->declarations, [&](const syntax::Declaration& one) {
      return !one.broken && one.span.begin <= offset && offset < one.span.end;
    });
  }
  return false;
}

// In a sound declaration, a word that is not in the index is one of the language's own.
Mention unindexed(const Knowledge& knowledge, const Source& source, const Token& word) {
  if (is_well_formed_at(knowledge, source, word.span.begin)) return {.span = word.span};
  return Site(knowledge, source, knowledge.tokens(source).tokens, &word).mention();
}

std::optional<Mention> mention_over(const Knowledge& knowledge, const Source& source,
                                    uint32_t offset) {
  if (const Mention* known = indexed_at(knowledge, source, offset)) return *known;
  for (const Token& token : knowledge.tokens(source).tokens) {
    const bool teaches = token.is_word() || token.is("??", "..", "?", "^", "->", "=>");
    if (teaches && token.span.begin <= offset && offset < token.span.end) {
      return unindexed(knowledge, source, token);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Mention> mention_at(const Knowledge& knowledge, const Source& source,
                                  uint32_t offset) {
  std::optional<Mention> found = mention_over(knowledge, source, offset);
  return found || offset == 0 ? found : mention_over(knowledge, source, offset - 1);
}

std::vector<Mention> mentions_of(const Knowledge& knowledge, Span definition) {
  std::vector<Mention> found;
  const auto consider = [&](const Mention& one) {
    if (std::ranges::count(one.definitions, definition) > 0) found.push_back(one);
  };
  for (const auto& file : knowledge.model->files) {
    const Source& source = *file->source;
    const ptrdiff_t earlier = std::ssize(found);
    std::ranges::for_each(knowledge.index().mentions.at(&source), consider);
    if (!has_errors(knowledge.diagnostics)) continue;
    for (const Token& token : knowledge.tokens(source).tokens) {
      if (token.kind == TokenKind::Name && token.spelling == definition.text() &&
          indexed_at(knowledge, source, token.span.begin) == nullptr) {
        consider(unindexed(knowledge, source, token));
      }
    }
    std::ranges::sort(found.begin() + earlier, found.end(), {},
                      [](const Mention& one) { return one.span.begin; });
  }
  return found;
}

}  // namespace tare::assist
