// Checks the edited files afresh, and compares their mistakes and what each name stands for.
#include "tools/assist/rename_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

namespace tare::assist {
namespace {

std::string text_after(const Source& source, std::span<const Edit> edits) {
  std::string text;
  uint32_t done = 0;
  for (const Edit& edit : edits) {
    if (edit.span.source != &source) continue;
    text += source.text().substr(done, edit.span.begin - done) + edit.replacement;
    done = edit.span.end;
  }
  return text + source.text().substr(done);
}

// Each name of the files in order, with what it stands for as places in that same order.
struct Meaning {
  const Mention* mention;
  std::vector<size_t> targets;
};

std::vector<Meaning> meanings_of(const Knowledge& knowledge) {
  std::vector<Meaning> meanings;
  BySpan<size_t> numbers;
  for (const auto& file : knowledge.model->files) {
    for (const Mention& mention : knowledge.index().mentions.at(file->source.get())) {
      if (mention.role == SymbolKind::Header || mention.role == SymbolKind::Option) continue;
      meanings.push_back({&mention});
      numbers[mention.span] = meanings.size();
    }
  }
  for (Meaning& meaning : meanings) {
    for (const Span& target : meaning.mention->definitions)
      meaning.targets.push_back(numbers[target]);
  }
  return meanings;
}

// Edits keep lines where they are, and a message may quote the name, so lines are compared.
const Diagnostic* new_mistake(const Knowledge& knowledge, const Knowledge& after) {
  const auto place = [](const Diagnostic& one) {
    return one.labels.empty() ? one.message : one.labels[0].span.place();
  };
  std::map<std::string, int> known;
  for (const Diagnostic& one : knowledge.diagnostics) ++known[place(one)];
  for (const Diagnostic& one : after.diagnostics) {
    if (one.severity == Severity::Error && --known[place(one)] < 0) return &one;
  }
  return nullptr;
}

}  // namespace

std::string change_of_meaning(const Knowledge& knowledge, Span definition,
                              std::span<const Edit> edits, const std::string& name) {
  const FileAccess edited = [&](const std::string& path) -> FileAnswer {
    if (const Source* source = knowledge.source(path)) {
      return {.contents = std::make_shared<const std::string>(text_after(*source, edits))};
    }
    return knowledge.files ? knowledge.files(path) : FileAnswer{};
  };
  const Knowledge after(knowledge.root().name(), text_after(knowledge.root(), edits), edited);
  const Diagnostic* fresh = new_mistake(knowledge, after);
  if (fresh != nullptr && fresh->message.ends_with("is declared twice") &&
      fresh->labels.size() > 1) {
    const Span first = fresh->labels[0].span;
    const Span taken = first.place() == definition.place() ? fresh->labels[1].span : first;
    return fmt::format("The name `{}` is taken, at {}.", name, taken.place());
  }
  const std::vector<Meaning> before = meanings_of(knowledge);
  const std::vector<Meaning> later = meanings_of(after);
  const auto [was, is] =
      std::ranges::mismatch(before, later, {}, &Meaning::targets, &Meaning::targets);
  if (was != before.end()) {
    return fmt::format("With the name `{}`, the `{}` at {} would mean something else.", name,
                       was->mention->span.text(), was->mention->span.place());
  }
  if (fresh != nullptr) {
    return fmt::format("The name `{}` would cause a mistake{}: {}.", name,
                       fresh->labels.empty() ? "" : " at " + fresh->labels[0].span.place(),
                       fresh->message);
  }
  if (is == later.end()) return {};
  return fmt::format("The name `{}` would change how {} is read.", name, is->mention->span.place());
}

}  // namespace tare::assist
