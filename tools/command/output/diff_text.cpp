// Lays a comparison out in aligned columns.
#include "tools/command/output/diff_text.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/text/wording.h"
#include "tools/command/output/diff_wording.h"

namespace tare::cli {
namespace {

constexpr size_t kBriefLimit = 4;
constexpr size_t kBriefLines = 16;
// One long value must not pad every other line.
constexpr size_t kWidestDiffColumn = 48;

std::string aligned_diff_lines(const DiffLines& lines, Style style) {
  const auto cells_of = [](const DiffLine& line) {
    return std::array{printable(line.subject), printable(line.part), printable(line.change)};
  };
  std::array<size_t, 3> widths{};
  for (const DiffLine& line : lines) {
    const auto cells = cells_of(line);
    for (size_t at = 0; at < cells.size() && !line.subject.empty(); ++at) {
      const size_t width = display_width(cells[at]);
      if (width <= kWidestDiffColumn) widths[at] = std::max(widths[at], width);
    }
  }
  std::string text;
  for (const DiffLine& line : lines) {
    if (line.subject.empty()) {
      text += "  " + style.paint(Tone::Faint, "… " + printable(line.change)) + '\n';
      continue;
    }
    const auto cells = cells_of(line);
    size_t gap = 2;
    for (size_t at = 0; at < cells.size(); ++at) {
      if (widths[at] == 0 && cells[at].empty()) continue;
      const bool is_painted = line.tone && at + 1 == cells.size();
      text += std::string(gap, ' ') + (is_painted ? style.paint(*line.tone, cells[at]) : cells[at]);
      gap = 2 + widths[at] - std::min(widths[at], display_width(cells[at]));
    }
    if (!line.remarks.empty()) text += std::string(gap, ' ') + printable(line.remarks);
    text += '\n';
    for (const std::string& detail : line.details) text += "    " + printable(detail) + '\n';
  }
  return text;
}

}  // namespace

std::string diff_text(const diff::Diff& diff, size_t limit, Style style) {
  const DiffWording wording = diff_wording(diff, limit);
  std::string text;
  for (const auto& [title, lines] : {std::pair{"Rules", &wording.rules},
                                     {"Inputs", &wording.inputs},
                                     {"What followed", &wording.effects},
                                     {"Matchups that flipped", &wording.flips},
                                     {"Power creep", &wording.creep},
                                     {"Checks", &wording.checks}}) {
    if (lines->empty()) continue;
    text += style.paint(Tone::Strong, title) + '\n' + aligned_diff_lines(*lines, style) + '\n';
  }
  return text + wording.summary + '\n';
}

std::string diff_brief(const diff::Diff& diff, Style style) {
  if (diff.empty()) return "";
  const DiffWording wording = diff_wording(diff, kBriefLimit);
  DiffLines lines;
  for (const DiffLines* part : {&wording.rules, &wording.inputs, &wording.flips, &wording.effects})
    lines.insert(lines.end(), part->begin(), part->end());
  if (lines.size() > kBriefLines) {
    lines.resize(kBriefLines);
    lines.push_back({.change = "in all: " + wording.summary});
  }
  DiffLines checks = wording.checks;
  for (DiffLines* part : {&lines, &checks}) {
    for (DiffLine& line : *part) line.details.clear();
  }
  return aligned_diff_lines(lines, style) + aligned_diff_lines(checks, style);
}

}  // namespace tare::cli
