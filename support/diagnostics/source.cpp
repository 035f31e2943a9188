// The text of a rule file, and places in it.
#include "support/diagnostics/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/utf8.h"

namespace tare {

std::shared_ptr<const Source> Source::make(std::string name, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());

  auto source = std::make_shared<Source>();
  source->name_ = std::move(name);
  source->text_.reserve(text.size());
  source->line_starts_.push_back(0);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r' && text[i] != '\n') {
      source->text_ += text[i];
      continue;
    }
    if (text.substr(i, 2) == "\r\n") ++i;
    source->text_ += '\n';
    source->line_starts_.push_back(static_cast<uint32_t>(source->text_.size()));
  }

  constexpr size_t kMilestoneBytes = 256;
  for (int line = 1; line <= std::ssize(source->line_starts_); ++line) {
    Milestone at{source->line_starts_[line - 1], {.line = line}};
    const size_t end = at.offset + source->line(line).size();
    while (at.offset + kMilestoneBytes < end) {
      at = source->milestones_.emplace_back(source->advanced(at, at.offset + kMilestoneBytes));
    }
  }
  return source;
}

Source::Milestone Source::advanced(Milestone from, size_t offset) const {
  while (from.offset < offset) {
    const utf8::Character next = utf8::first(std::string_view(text_).substr(from.offset));
    from.offset += static_cast<uint32_t>(next.bytes);
    ++from.place.column;
    from.place.utf16_column += next.utf16_units();
  }
  return from;
}

LineColumn Source::locate(uint32_t offset) const {
  const size_t end = std::min<size_t>(offset, text_.size());
  const auto after = std::upper_bound(line_starts_.begin(), line_starts_.end(), end);
  Milestone from{after[-1], {.line = static_cast<int>(after - line_starts_.begin())}};
  const auto next = std::ranges::upper_bound(milestones_, end, {}, &Milestone::offset);
  if (next != milestones_.begin() && next[-1].offset > from.offset) from = next[-1];
  return advanced(from, end).place;
}

std::string_view Source::line(int number) const {
  if (number < 1 || static_cast<size_t>(number) > line_starts_.size()) return {};
  const auto next = static_cast<size_t>(number);
  const size_t begin = line_starts_[next - 1];
  const size_t end = next < line_starts_.size() ? line_starts_[next] - 1 : text_.size();
  return std::string_view(text_).substr(begin, end - begin);
}

std::string_view Span::text() const {
  if (source == nullptr || begin >= end || begin >= source->text().size()) return {};
  return std::string_view(source->text()).substr(begin, end - begin);
}

std::string Span::one_line() const {
  std::string line;
  bool gap = false;
  for (const char c : text()) {
    if (c == ' ' || c == '\t' || c == '\n') {
      gap = !line.empty();
      continue;
    }
    if (gap) line += ' ';
    gap = false;
    line += c;
  }
  return line;
}

std::string Span::place() const {
  if (source == nullptr) return {};
  return fmt::format("{}:{}", source->name(), source->locate(begin).line);
}

}  // namespace tare
