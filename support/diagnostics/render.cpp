// Draws a diagnostic as text: the message, the lines it quotes with their marks, and the help.
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "support/diagnostics/diagnostic.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare {
namespace {

// A quoted line longer than this many characters is clipped around its marks.
constexpr size_t kQuotedCharacters = 140;
constexpr size_t kLeadCharacters = 30;
constexpr std::string_view kClipped = "...";
constexpr std::string_view kTab = "    ";

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kCyan = "1;36";

// One quoted line and the labels that start on it.
struct Quote {
  const Source* source = nullptr;
  LineColumn place;  // of its first label
  std::vector<const Label*> labels;
};

// Terminal columns [begin, end) under a quoted line.
struct Mark {
  size_t begin = 0;
  size_t end = 0;
  std::string text;
};

struct Layout {
  std::string line;
  std::vector<Mark> marks;  // from left to right
};

std::vector<Quote> group_by_line(const std::vector<Label>& labels) {
  std::vector<Quote> quotes;
  for (const Label& label : labels) {
    if (!label.span) continue;
    const LineColumn place = label.span.source->locate(label.span.begin);
    const auto shared = std::ranges::find_if(quotes, [&](const Quote& quote) {
      // Labels too far apart for one clipped line are each quoted on their own.
      const auto apart = static_cast<size_t>(std::abs(quote.place.column - place.column));
      return quote.source == label.span.source && quote.place.line == place.line &&
             apart < kQuotedCharacters - kLeadCharacters;
    });
    if (shared == quotes.end()) {
      quotes.push_back({label.span.source, place, {&label}});
    } else {
      shared->labels.push_back(&label);
    }
  }
  return quotes;
}

std::string shown(std::string_view text) {
  std::string line;
  for (size_t tab = text.find('\t'); tab != text.npos; tab = text.find('\t')) {
    line.append(printable(text.substr(0, tab))).append(kTab);
    text.remove_prefix(tab + 1);
  }
  return line + printable(text);
}

// The offset `count` characters on from `offset`, or the end of the text.
size_t skip(std::string_view text, size_t offset, size_t count) {
  for (; count > 0 && offset < text.size(); --count) {
    offset += utf8::first(text.substr(offset)).bytes;
  }
  return offset;
}

// The offset `count` characters back from `offset`, or the start of the text.
size_t skip_back(std::string_view text, size_t offset, size_t count) {
  for (; count > 0 && offset > 0; --count) {
    size_t bytes = std::min<size_t>(offset, 4);
    while (bytes > 1 && utf8::first(text.substr(offset - bytes)).bytes != bytes) --bytes;
    offset -= bytes;
  }
  return offset;
}

// The bytes of `line` to quote: all of a short line, otherwise those around the labels.
std::pair<size_t, size_t> window(std::string_view line, const Quote& quote) {
  if (skip(line, 0, kQuotedCharacters) == line.size()) return {0, line.size()};
  const auto origin = static_cast<size_t>(line.data() - quote.source->text().data());
  size_t leftmost = line.size();
  size_t rightmost = 0;
  for (const Label* label : quote.labels) {
    const size_t offset = std::min(label->span.begin - origin, line.size());
    leftmost = std::min(leftmost, offset);
    rightmost = std::max(rightmost, offset);
  }
  const size_t begin = skip_back(line, leftmost, kLeadCharacters);
  return {begin,
          std::max(skip(line, begin, kQuotedCharacters), skip(line, rightmost, kLeadCharacters))};
}

Layout lay_out(const Quote& quote) {
  const std::string_view line = quote.source->line(quote.place.line);
  const auto [begin, end] = window(line, quote);
  const std::string_view lead = begin > 0 ? kClipped : "";
  const std::string_view visible = line.substr(begin, end - begin);
  const auto origin = static_cast<size_t>(visible.data() - quote.source->text().data());
  const auto column = [&](size_t offset) {
    return lead.size() + display_width(shown(visible.substr(0, std::max(offset, origin) - origin)));
  };

  Layout layout;
  layout.line = fmt::format("{}{}{}", lead, shown(visible), end < line.size() ? kClipped : "");
  for (const Label* label : quote.labels) {
    const size_t left = column(label->span.begin);
    layout.marks.push_back(
        {left, std::max(column(label->span.end), left + 1), printable(label->text)});
  }
  std::ranges::stable_sort(layout.marks, {}, &Mark::begin);
  return layout;
}

std::string carets(const std::vector<Mark>& marks) {
  std::string row;
  for (const Mark& mark : marks) {
    row.resize(std::max(row.size(), mark.end), ' ');
    row.replace(mark.begin, mark.end - mark.begin, mark.end - mark.begin, '^');
  }
  return row;
}

// A bar under the start of each mark.
std::string bars(const std::vector<Mark>& marks) {
  std::string row;
  for (const Mark& mark : marks) {
    row.resize(mark.begin, ' ');
    row += '|';
  }
  return row;
}

// The rightmost label follows the carets; the others hang below them on bars.
std::vector<std::string> mark_rows(std::vector<Mark> marks) {
  std::vector<std::string> rows = {carets(marks)};
  if (!marks.back().text.empty() && marks.back().end == rows[0].size()) {
    rows[0] += " " + marks.back().text;
    marks.pop_back();
  }
  std::erase_if(marks, [](const Mark& mark) { return mark.text.empty(); });
  if (!marks.empty()) rows.push_back(bars(marks));
  while (!marks.empty()) {
    const Mark last = std::move(marks.back());
    marks.pop_back();
    std::string row = bars(marks);
    row.resize(last.begin, ' ');
    rows.push_back(row + last.text);
  }
  return rows;
}

class Renderer {
 public:
  Renderer(const Diagnostic& diagnostic, bool color) : diagnostic_(diagnostic), color_(color) {}

  std::string run() {
    const std::vector<Quote> quotes = group_by_line(diagnostic_.labels);
    for (const Quote& quote : quotes) {
      gutter_ = std::max(gutter_, fmt::formatted_size("{}", quote.place.line));
    }
    out_ = paint(accent(), is_error() ? "error" : "warning") +
           paint(kBold, ": " + printable(diagnostic_.message)) + "\n";
    if (!diagnostic_.data_place.empty()) add_place(diagnostic_.data_place);
    const bool has_footer = !diagnostic_.notes.empty() || !diagnostic_.help.empty();
    for (const Quote& quote : quotes) {
      add_quote(quote);
      if (has_footer || &quote != &quotes.back()) add_row("", "");
    }
    for (const std::string& note : diagnostic_.notes) add_footer("note", note);
    if (!diagnostic_.help.empty()) add_footer("help", diagnostic_.help);
    return std::move(out_);
  }

 private:
  bool is_error() const { return diagnostic_.severity == Severity::Error; }
  std::string_view accent() const { return is_error() ? kRed : kYellow; }

  std::string paint(std::string_view style, std::string_view text) const {
    return color_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  void add_place(std::string_view place) {
    out_ += fmt::format("{:{}}{} {}\n", "", gutter_, paint(kBlue, "-->"), printable(place));
  }

  void add_row(std::string_view number, std::string_view text) {
    out_ += paint(kBlue, fmt::format("{:>{}} |", number, gutter_));
    out_ += fmt::format("{}{}\n", text.empty() ? "" : " ", text);
  }

  void add_quote(const Quote& quote) {
    add_place(fmt::format("{}:{}:{}", quote.source->name(), quote.place.line, quote.place.column));
    Layout layout = lay_out(quote);
    add_row("", "");
    add_row(fmt::to_string(quote.place.line), layout.line);
    for (const std::string& row : mark_rows(std::move(layout.marks))) {
      add_row("", paint(accent(), row));
    }
  }

  void add_footer(std::string_view kind, std::string_view text) {
    out_ += fmt::format("{}: {}\n", paint(kCyan, kind), printable(text));
  }

  const Diagnostic& diagnostic_;
  bool color_;
  size_t gutter_ = 2;
  std::string out_;
};

}  // namespace

std::string render(const Diagnostic& diagnostic, bool color) {
  return Renderer(diagnostic, color).run();
}

std::string render(const Diagnostics& diagnostics, bool color) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!text.empty()) text += '\n';
    text += render(diagnostic, color);
  }
  return text;
}

}  // namespace tare
