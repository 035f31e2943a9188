// Writes the four parts of a patch note as lists, with one item for each row.
#include "tools/command/output/patch_note.h"

#include <algorithm>
#include <cctype>

#include "runtime/tables/markdown/markdown_text.h"
#include "support/text/strings.h"
#include "tools/command/output/change_wording.h"
#include "tools/command/output/diff_wording.h"

namespace tare::cli {
namespace {

constexpr size_t kMarginsWatched = 5;

// Also safe at the start of a line, where it could begin a heading, a list or code.
std::string note_paragraph(std::string_view words) {
  words.remove_prefix(std::min(words.size(), words.find_first_not_of(" \t\r\n")));
  std::string text = io::markdown_text(words);
  const size_t mark = text.find_first_not_of("0123456789");
  if (mark == std::string::npos) return text;
  // `0.5` and `-5` begin nothing.
  const bool is_number = mark + 1 < text.size() && io::is_digit(text[mark + 1]);
  const std::string_view marks = mark == 0 ? "#+-=" : ".)";
  if (!is_number && marks.find(text[mark]) != std::string_view::npos) text.insert(mark, "\\");
  return text;
}

std::string note_item(const DiffLine& line) {
  const std::string text = line.part + (line.part.empty() ? "" : " ") + line.change;
  return note_paragraph(line.remarks.empty() ? text : text + " (" + line.remarks + ")");
}

std::string note_list(const DiffLines& lines) {
  std::string text;
  for (size_t at = 0; at < lines.size(); ++at) {
    const DiffLine& line = lines[at];
    if (line.subject.empty()) {
      text += "- … " + note_item(line) + '\n';
      continue;
    }
    const auto shares_subject = [&](size_t other) {
      return other < lines.size() && lines[other].subject == line.subject;
    };
    const bool follows = at > 0 && shares_subject(at - 1);
    const bool is_nested = follows || shares_subject(at + 1);
    const std::string subject = line.subject.substr(0, line.subject.find_last_not_of(' ') + 1);
    if (!follows) text += "- **" + io::markdown_text(subject) + (is_nested ? "**\n" : "**: ");
    text += (is_nested ? "  - " : "") + note_item(line) + '\n';
    for (const std::string& detail : line.details)
      text += (is_nested ? "    - " : "  - ") + note_paragraph(detail) + '\n';
  }
  return text;
}

std::string note_section(const std::string& lead, const DiffLines& lines) {
  if (lines.empty()) return "";
  return (lead.empty() ? "" : '\n' + lead + ":\n") + '\n' + note_list(lines);
}

std::string note_part(const std::string& title, const std::string& body,
                      const std::string& without) {
  return "\n## " + title + '\n' + (body.empty() ? '\n' + without + '\n' : body);
}

}  // namespace

std::string players_note(std::span<const diff::PlayerSection> sections, std::string_view why) {
  using enum diff::PlayerEntry::Kind;
  std::string text = "# Patch notes\n";
  if (const std::string reason = note_paragraph(why); !reason.empty()) text += '\n' + reason + '\n';
  if (sections.empty()) text += "\nNothing has changed for players.\n";
  for (const diff::PlayerSection& section : sections) {
    text += "\n## " + note_paragraph(section.title) + "\n\n";
    for (const diff::PlayerEntry& entry : section.entries) {
      const bool is_nested = entry.changes.size() > 1;
      text += "- ";
      if (!entry.name.empty())
        text += "**" + io::markdown_text(entry.name) + (is_nested ? "**\n" : "**: ");
      if (entry.kind != Changed) text += entry.kind == Added ? "new\n" : "removed\n";
      for (const diff::LabelledChange& one : entry.changes) {
        text += (is_nested ? "  - " : "") +
                note_paragraph(one.label + ' ' + change_text(*one.subject, *one.change)) + '\n';
      }
    }
  }
  return text;
}

std::string patch_note(const diff::Diff& diff, std::span<const diff::Margin> margins,
                       std::string_view why, size_t limit) {
  const DiffWording wording = diff_wording(diff, limit);
  const std::string reason = note_paragraph(why);
  const DiffLines nearest = margin_lines(margins.first(std::min(margins.size(), kMarginsWatched)));
  return "# Patch notes\n" +
         note_part("What changed",
                   note_section("", wording.inputs) + note_section("In the rules", wording.rules),
                   "No input or formula changed.") +
         note_part("Why", reason.empty() ? "" : '\n' + reason + '\n',
                   "_To be written: the problem that this patch sets out to solve._") +
         note_part("What we expect",
                   note_section("", wording.effects) +
                       note_section("Matchups that flip", wording.flips) +
                       note_section("Checks", wording.checks),
                   "No computed value or check changes.") +
         note_part("What we will watch",
                   note_section("The checks nearest their limits", nearest) +
                       note_section("Power creep", wording.creep) +
                       note_section("Changes of more than " + share_text(diff.large),
                                    wording.large_inputs),
                   "Nothing stands out.");
}

}  // namespace tare::cli
