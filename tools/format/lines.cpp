// Builds the lines of a formatted file, and lines up the comments at their ends.
#include "tools/format/lines.h"

#include <algorithm>
#include <utility>

#include "grammar/row_layout.h"
#include "support/text/wording.h"
#include "tools/format/reading.h"

namespace tare::format {

void Lines::add(OwnedToken first, const parser::Token& last, std::string_view text, int depth,
                Break wanted) {
  const std::string_view gap = source_.substr(taken_, first.token->span.begin - taken_);
  const bool closes = first.token->is(")", "]", "}");
  const bool after_blank = take_comments(gap, closes ? depth + 1 : depth);
  const char breaker = wanted == Break::AsTyped ? '\n' : '#';
  if (wanted == Break::Always || gap.find(breaker) != gap.npos) {
    start_line({.depth = depth, .after_blank = after_blank && !closes});
  } else if (spaced(previous_, first)) {
    lines_.back().code += ' ';
  }
  lines_.back().code += text;
  previous_ = {&last, first.owner};
  just_opened_ = last.is("(", "[", "{");
  taken_ = last.span.end;
}

bool Lines::take_comments(std::string_view gap, int depth) {
  int line_ends = 0;
  for (size_t at = gap.find_first_of("#\n"); at != gap.npos; at = gap.find_first_of("#\n", at)) {
    if (gap[at] == '\n') {
      ++line_ends;
      ++at;
      continue;
    }
    const std::string_view typed = gap.substr(at, gap.find('\n', at) - at);
    if (line_ends > 0 || lines_.empty()) start_line({.depth = depth, .after_blank = line_ends > 1});
    lines_.back().comment = comment_text(typed);
    line_ends = 0;
    at += typed.size();
  }
  return line_ends > 1;
}

void Lines::start_line(Line line) {
  if (std::exchange(just_opened_, false)) line.after_blank = false;
  lines_.push_back(std::move(line));
}

std::string Lines::finish() && {
  take_comments(source_.substr(taken_), 0);
  const auto indent = [](const Line& line) { return 2 * static_cast<size_t>(line.depth); };
  const auto width = [&](const Line& line) { return indent(line) + display_width(line.code); };
  const auto remarked = [](const Line& line) {
    return !line.code.empty() && !line.comment.empty();
  };

  std::string text;
  size_t run_end = 0;  // of neighbouring lines that each end in a comment
  size_t run_width = 0;
  for (size_t at = 0; at < lines_.size(); ++at) {
    const Line& line = lines_[at];
    if (line.after_blank) text += '\n';
    text.append(indent(line), ' ').append(line.code);
    if (remarked(line)) {
      if (at >= run_end) {
        run_end = at;
        run_width = 0;
        do {
          const size_t next = width(lines_[run_end++]);
          if (next <= syntax::kWidestAligned) run_width = std::max(run_width, next);
        } while (run_end < lines_.size() && remarked(lines_[run_end]) &&
                 !lines_[run_end].after_blank);
      }
      text.append(2 + run_width - std::min(run_width, width(line)), ' ');
    }
    text.append(line.comment).append("\n");
  }
  return text;
}

}  // namespace tare::format
