// Reads the descriptions of languages, and fills in their patterns.
#include "runtime/analysis/generate/language.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "runtime/analysis/generate/language_files.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::generate {
namespace {

constexpr std::string_view kDescriptionEnding = ".lang";

const std::vector<Language>& all_languages() {
  static const std::vector<Language> kLanguages = [] {
    std::vector<Language> all;
    for (const EmbeddedFile& file : language_files()) {
      if (!file.path.ends_with(kDescriptionEnding)) continue;
      all.emplace_back(std::string(file.path.substr(0, file.path.find('.'))), file.text);
    }
    return all;
  }();
  return kLanguages;
}

// A piece that is alone on its line keeps that line's indentation, or if empty takes the line away.
std::string filled(std::string_view pattern,
                   const std::function<const std::string&(std::string_view)>& piece_called) {
  std::string code;
  for (size_t at = 0; at < pattern.size();) {
    const char mark = pattern[at];
    const char next = at + 1 < pattern.size() ? pattern[at + 1] : ' ';
    const bool is_named = mark == '$' && next == '{';
    if (!is_named && !((mark == '$' || mark == '%') && io::is_digit(next))) {
      code += pattern[at++];
      continue;
    }
    const size_t end = is_named ? pattern.find('}', at) + 1 : at + 2;
    const std::string& piece =
        piece_called(is_named ? pattern.substr(at + 2, end - at - 3) : pattern.substr(at + 1, 1));
    at = end;
    if (mark == '%') {
      code += grouped(piece, Precedence::Term);
      continue;
    }
    const size_t line_start = code.rfind('\n') + 1;
    const bool is_alone = code.find_first_not_of(' ', line_start) == std::string::npos &&
                          (at == pattern.size() || pattern[at] == '\n');
    const std::string indentation = is_alone ? code.substr(line_start) : "";
    if (is_alone && piece.empty()) {
      code.resize(line_start);
      ++at;
    }
    for (const char letter : piece) {
      code += letter;
      if (letter == '\n') code += indentation;
    }
  }
  return code;
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string joined(std::span<const std::string> pieces, std::string_view separator) {
  std::string all;
  for (const std::string& piece : pieces) {
    if (piece.empty()) continue;
    if (!all.empty()) all += separator;
    all += piece;
  }
  return all;
}

std::vector<std::string> Language::names() {
  std::vector<std::string> known;
  for (const Language& language : all_languages()) known.push_back(language.name());
  return known;
}

const Language& Language::named(std::string_view name) {
  const std::string wanted = io::fold_case(name);
  for (const Language& language : all_languages()) {
    if (language.name() == wanted || io::fold_case(language["title"]) == wanted ||
        language.words("ending").contains("." + wanted)) {
      return language;
    }
  }
  throw Error(error(fmt::format("Tare cannot write `{}`", printable(name)))
                  .suggest(name_help(name, names(), "the languages")));
}

const Language* Language::of_file(std::string_view path) {
  const std::string ending = io::fold_case(path.substr(std::min(path.rfind('.'), path.size())));
  for (const Language& language : all_languages()) {
    if (language.words("ending").contains(ending)) return &language;
  }
  return nullptr;
}

Language::Language(std::string name, std::string_view description) : name_(std::move(name)) {
  std::string* entry = nullptr;
  for (const std::string_view line : split_lines(description)) {
    if (line.starts_with("//")) continue;
    if (line.empty() || line.front() == ' ') {
      if (entry == nullptr) continue;
      if (!entry->empty()) *entry += '\n';
      *entry += line.substr(std::min<size_t>(2, line.size()));
      continue;
    }
    const size_t equals = line.find(" =");
    std::string_view pattern = line.substr(std::min(equals + 3, line.size()));
    // Backticks keep a space at its start.
    if (pattern.starts_with('`')) pattern = pattern.substr(1, pattern.size() - 2);
    entry = &(entries_[std::string(line.substr(0, equals))] = pattern);
  }
  for (auto& [key, pattern] : entries_) pattern.resize(pattern.find_last_not_of('\n') + 1);
}

const std::string& Language::operator[](std::string_view key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) throw std::logic_error(fmt::format("{} lacks `{}`", name_, key));
  return found->second;
}

std::set<std::string> Language::words(std::string_view key) const {
  std::set<std::string> all;
  std::istringstream stream(has(key) ? (*this)[key] : "");
  for (std::string word; stream >> word;) all.insert(word);
  return all;
}

std::string Language::key_for(std::string_view key, std::string_view kind) const {
  std::string own = fmt::format("{}.{}", key, kind);
  return has(own) ? own : std::string(key);
}

std::string Language::fill(std::string_view key, const Pieces& pieces) const {
  return filled((*this)[key], [&](std::string_view digit) -> const std::string& {
    return pieces.at(digit.front() - '1');
  });
}

std::string Language::fill_parts(std::string_view key,
                                 const std::map<std::string, std::string>& parts) const {
  return filled((*this)[key], [&](std::string_view part) -> const std::string& {
    return parts.at(std::string(part));
  });
}

std::string Language::fill_or_keep(std::string_view key, const Pieces& pieces) const {
  return has(key) ? fill(key, pieces) : pieces.front();
}

std::string Language::finished(std::string_view code) const {
  const std::string& indent = (*this)["indent"];
  const std::string level = indent == "tab" ? "\t" : std::string(std::stoi(indent), ' ');
  std::string text;
  bool wants_gap = false;
  for (std::string_view line : split_lines(code)) {
    const size_t spaces = line.find_first_not_of(' ');
    if (spaces == std::string_view::npos) {
      wants_gap = !text.empty();
      continue;
    }
    const bool opens = text.ends_with("{\n") && spaces > 0;
    const bool closes = line[spaces] == '}' && line.find("//") == std::string_view::npos;
    if (std::exchange(wants_gap, false) && !opens && !closes) text += '\n';
    for (size_t at = 0; at < spaces / 2; ++at) text += level;
    line.remove_prefix(spaces / 2 * 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace tare::generate
