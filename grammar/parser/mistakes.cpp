// Collects the syntax mistakes of one source.
#include "grammar/parser/mistakes.h"

#include <algorithm>

#include "support/diagnostics/limits.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::parser {
namespace {

constexpr size_t kBriefBytes = 48;

std::string filled(std::string_view pattern, const std::vector<std::string>& details) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '$') {
      text += details.at(static_cast<size_t>(pattern[++i] - '1'));
    } else {
      text += pattern[i];
    }
  }
  return text;
}

Diagnostic to_diagnostic(const Mistake& mistake) {
  const Message& message = *mistake.message;
  Diagnostic diagnostic = error(filled(message.problem, mistake.details));
  diagnostic.at(mistake.span).at(mistake.related, std::string(mistake.related_text));
  diagnostic.suggest(filled(message.help, mistake.details));
  // A detail that was cut short would make a wrong edit.
  if ((message.removes || !message.replacement.empty()) &&
      mistake.span.text().size() <= kBriefBytes) {
    diagnostic.replace(mistake.span, filled(message.replacement, mistake.details));
  }
  return diagnostic;
}

}  // namespace

std::string brief(Span span) {
  const std::string_view text = span.text();
  if (text.size() <= kBriefBytes) return span.one_line();
  size_t length = 0;
  while (length < kBriefBytes / 2) length += utf8::first(text.substr(length)).bytes;
  span.end = span.begin + static_cast<uint32_t>(length);
  return span.one_line() + "...";
}

void Mistakes::add(Mistake mistake) {
  if (++count_ <= limits::kSyntaxMistakes) shown_.push_back(std::move(mistake));
}

void Mistakes::add(const Message& message, Span span, std::vector<std::string> details) {
  add({&message, span, std::move(details)});
}

void Mistakes::keep_first(size_t count) {
  count_ = count;
  shown_.resize(std::min(shown_.size(), count));
}

void Mistakes::write_to(Diagnostics& diagnostics) {
  std::ranges::stable_sort(shown_, {}, [](const Mistake& mistake) { return mistake.span.begin; });
  for (const Mistake& mistake : shown_) diagnostics.push_back(to_diagnostic(mistake));
  if (count_ == shown_.size()) return;
  const std::string rest = counted(static_cast<int64_t>(count_ - shown_.size()), "more mistake");
  diagnostics.push_back(
      to_diagnostic({&kTooManyMistakes, {}, {rest}}).in_data(shown_[0].span.source->name()));
}

}  // namespace tare::parser
