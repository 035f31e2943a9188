// Translates helpers word by word. Their file is part of the program, so it has no mistakes to
// report.
#include "runtime/analysis/generate/helpers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "runtime/analysis/generate/language_files.h"
#include "runtime/analysis/generate/names.h"
#include "runtime/analysis/generate/statements.h"
#include "support/text/strings.h"
#include "support/text/unicode.h"
#include "support/text/utf8.h"

namespace tare::generate {

struct HelperSource {
  std::string_view name;
  std::string_view doc;
  std::vector<std::string_view> lines;
};

namespace {

std::string_view take_word(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(" (),."));
  rest.remove_prefix(word.size());
  return word;
}

const std::vector<HelperSource>& helper_sources() {
  static const std::vector<HelperSource> kSources = [] {
    std::vector<HelperSource> all;
    std::string_view doc;
    const auto file = std::ranges::find(language_files(), "helpers.txt", &EmbeddedFile::path);
    for (const std::string_view line : split_lines(file->text)) {
      std::string_view rest = line;
      if (io::take(rest, "# ")) doc = rest;
      if (io::take(rest, "fn ") || io::take(rest, "const "))
        all.push_back({take_word(rest), std::exchange(doc, {}), {line}});
      if (line.starts_with(' ')) all.back().lines.push_back(line);
    }
    return all;
  }();
  return kSources;
}

// What `trim`, `lower` and `upper` go by, taken from the functions that Tare itself runs.
std::string letter_table(std::string_view name) {
  constexpr int32_t kPastSpaces = 0x3001;
  constexpr int32_t kPastLetters = 0x1e944;
  std::string table;
  for (int32_t code = 1; code < (name == "SPACES" ? kPastSpaces : kPastLetters); ++code) {
    if (code >= 0xd800 && code <= 0xdfff) continue;
    const std::string letter = utf8::encode(code);
    if (name == "SPACES") {
      if (routines::trimmed(letter).empty()) table += letter;
      continue;
    }
    const std::string changed =
        name == "CAPITALS" ? routines::upper_case(letter) : routines::lower_case(letter);
    if (changed != letter) table += " " + letter + changed;
  }
  return name == "SPACES" ? table : table + ' ';
}

const std::string* known_letter_table(std::string_view name) {
  if (name != "SPACES" && name != "CAPITALS" && name != "SMALL_LETTERS") return nullptr;
  static const std::map<std::string, std::string, std::less<>> kTables = {
      {"SPACES", letter_table("SPACES")},
      {"CAPITALS", letter_table("CAPITALS")},
      {"SMALL_LETTERS", letter_table("SMALL_LETTERS")}};
  return &kTables.find(name)->second;
}

}  // namespace

class HelperTranslator {
 public:
  HelperTranslator(Helpers& helpers, const HelperSource& source)
      : helpers_(helpers),
        language_(helpers.language_),
        source_(source),
        reserved_(language_.words("reserved")) {}

  std::string text(const std::string& name) {
    const std::string comment = language_.comment(source_.doc);
    std::string_view rest = source_.lines.front();
    if (rest.starts_with("const ")) {
      rest.remove_prefix(rest.find("= ") + 2);
      return joined(Pieces{comment, language_.fill("helper_constant", {name, formula(rest)})},
                    "\n");
    }
    Pieces inputs;
    for (rest.remove_prefix(rest.find('(') + 1); !io::take(rest, ")"); io::take(rest, ",")) {
      const std::string input = local(take_word(rest));
      const std::string_view type = take_word(rest);
      inputs.push_back(
          language_.fill(language_.key_for("parameter", kind_of(type)), {input, annotation(type)}));
    }
    std::string result = type_name(take_word(rest));
    if (!result.empty()) result = language_.fill_or_keep("result_annotation", {result});
    std::set<std::string> used;
    const std::string body = block_text(language_, block(2), used);
    const char* form = language_.has("helper_function") ? "helper_function" : "function";
    return joined(Pieces{comment, language_.fill(form, {name, joined(inputs, ", "), result, body})},
                  "\n");
  }

 private:
  static std::string_view kind_of(std::string_view type) {
    return type.empty() ? "number" : type.ends_with('s') ? "list" : type;
  }

  std::string type_name(std::string_view type) {
    if (kind_of(type) == "list")
      return language_.fill("type.list", {type_name(type.substr(0, type.size() - 1))});
    helpers_.uses_dice_ = helpers_.uses_dice_ || type == "dice";
    if (type == "dice" && !language_.has("type.dice")) return helpers_.dice_type_;
    return language_[fmt::format("type.{}", kind_of(type))];
  }

  std::string annotation(std::string_view type) {
    const std::string name = type_name(type);
    return name.empty() ? name : language_.fill_or_keep("annotation", {name});
  }

  std::string local(std::string_view name) const {
    const std::string written = styled(language_, name, "local");
    return reserved_.contains(written) ? written + '_' : written;
  }

  std::string text_literal(std::string_view text) const {
    return language_.fill_or_keep("text", {language_.text(text)});
  }

  std::string entry(std::string_view name, Pieces inputs) {
    if (name == "not") return language_.negated(inputs.front());
    if (name == "concat") return fmt::format("{} {} {}", inputs[0], language_["concat"], inputs[1]);
    const size_t mark = name.find('_');
    if (name.starts_with("empty_") || name.starts_with("copy_")) {
      inputs.push_back(type_name(name.substr(mark + 1, name.size() - mark - 2)));
      name = name.substr(0, mark);
    }
    if (name.ends_with("dice")) inputs.push_back(helpers_.dice_type_);
    const std::string code = helpers_.use(std::string(name), inputs);
    return name == "append" || name.starts_with("sort_") ? code : grouped(code, Precedence::Unary);
  }

  std::string named(std::string_view word, std::string_view& rest) {
    if (word == "and" || word == "or" || word == "inf") return language_[word];
    if (word == "nan") return language_["nan"];
    if (word == "true" || word == "false") return std::string(word);
    if (const std::string* table = known_letter_table(word)) return text_literal(*table);
    const auto helper = [&] {
      return language_.fill_or_keep("helper_inside", {helpers_.need(std::string(word))});
    };
    if (word == "too_large") return helper();
    if (io::take(rest, "."))
      return local(word) + '.' + styled(language_, take_word(rest), "member");
    if (!io::take(rest, "(")) return local(word);
    Pieces inputs;
    for (; !io::take(rest, ")"); io::take(rest, ", ")) inputs.push_back(formula(rest));
    if (word.starts_with('_')) return entry(word.substr(1), inputs);
    return fmt::format("{}({})", helper(), joined(inputs, ", "));
  }

  // Up to a comma or a closing bracket.
  std::string formula(std::string_view& rest) {
    Pieces parts;
    while (!rest.empty() && rest.front() != ',' && rest.front() != ')') {
      if (io::take(rest, " ")) continue;
      if (io::take(rest, "(")) {
        parts.push_back('(' + formula(rest) + ')');
        io::take(rest, ")");
      } else if (rest.front() == '"') {
        const size_t end = after_literal(rest, 0);
        parts.push_back(text_literal(rest.substr(1, end - 2)));
        rest.remove_prefix(end);
      } else if (io::is_digit(rest.front()) || (rest.front() == '-' && io::is_digit(rest[1]))) {
        double value = 0;
        rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), value).ptr -
                           rest.data());
        parts.push_back(grouped(language_.number(value), Precedence::Unary));
      } else if (const std::string_view word = take_word(rest); is_plain_name(word)) {
        parts.push_back(named(word, rest));
      } else if (word == "!=" && language_.has("is_nan") && rest.starts_with(' ' + parts.back()) &&
                 !is_plain_name(rest.substr(parts.back().size() + 1, 1))) {
        take_word(rest);
        parts.back() = language_.fill("is_nan", {parts.back()});
      } else {
        parts.push_back(word == "=="   ? language_["equal"]
                        : word == "!=" ? language_["unequal"]
                                       : std::string(word));
      }
    }
    return joined(parts, " ");
  }

  bool next_line_is(size_t indent, std::string_view start) const {
    return line_ < source_.lines.size() && source_.lines[line_].find_first_not_of(' ') == indent &&
           source_.lines[line_].substr(indent).starts_with(start);
  }

  Statement statement(size_t indent) {
    using Kind = Statement::Kind;
    std::string_view rest = source_.lines[line_++].substr(indent);
    if (rest.starts_with('_')) return {.code = language_.fill("statement", {formula(rest)})};
    const std::string_view word = take_word(rest);
    if (word == "return") return {Kind::Return, formula(rest)};
    if (word == "while")
      return {
          .kind = Kind::Loop, .code = formula(rest), .form = "while", .body = block(indent + 2)};
    if (word == "if" || word == "elif") {
      Statement choice{.kind = Kind::If, .code = formula(rest), .body = block(indent + 2)};
      if (next_line_is(indent, "elif ")) {
        choice.otherwise = {statement(indent)};
      } else if (next_line_is(indent, "else")) {
        ++line_;
        choice.otherwise = block(indent + 2);
      }
      return choice;
    }
    if (word == "fail") {
      const std::string stand_in = formula(rest);
      io::take(rest, ",");
      const std::string message = formula(rest);
      return {.code = language_.fill(language_.has("fail_inside") ? "fail_inside" : "fail",
                                     {message, stand_in})};
    }
    if (io::take(rest, " = ")) return {Kind::Assign, formula(rest), local(word)};
    // `let`, `var` or `for`.
    const std::string name = local(take_word(rest));
    std::string_view type = take_word(rest);
    if (type == "=" || type == "in") {
      type = {};
    } else {
      take_word(rest);
    }
    const std::string form = language_.key_for(word, kind_of(type));
    if (word != "for") return {Kind::Declare, formula(rest), name, annotation(type), form};
    return {Kind::Loop, formula(rest), name, type_name(type), form, block(indent + 2)};
  }

  Block block(size_t indent) {
    Block statements;
    while (next_line_is(indent, "")) statements.push_back(statement(indent));
    return statements;
  }

  Helpers& helpers_;
  const Language& language_;
  const HelperSource& source_;
  std::set<std::string> reserved_;
  size_t line_ = 1;
};

std::string Helpers::need(const std::string& name) {
  const std::vector<HelperSource>& sources = helper_sources();
  const auto source = std::ranges::find(sources, name, &HelperSource::name);
  if (source == sources.end()) throw std::logic_error("there is no helper called " + name);
  const bool is_constant = source->lines.size() == 1 && language_.has("style.constant");
  std::string written = styled(language_, name, is_constant ? "constant" : "global");
  const auto place = static_cast<size_t>(source - sources.begin());
  if (!translated_.contains(place)) {
    std::string code = HelperTranslator(*this, *source).text(written);
    translated_[place] = std::move(code);
  }
  return written;
}

std::string Helpers::call(const std::string& name, const Pieces& inputs) {
  if (language_.has("native." + name)) return language_.fill("native." + name, inputs);
  return fmt::format("{}({})", language_.fill("helper", {need(name)}), joined(inputs, ", "));
}

std::string Helpers::use(const std::string& key, const Pieces& pieces) {
  if (language_.has(key + ".needs")) needs_.insert(key + ".needs");
  uses_dice_ = uses_dice_ || key.ends_with("dice");
  return language_.fill(key, pieces);
}

std::string Helpers::text() const {
  Pieces all;
  for (const auto& [place, code] : translated_) all.push_back(code);
  return joined(all, "\n\n");
}

std::string Helpers::needs() const {
  Pieces all;
  for (const std::string& key : needs_) all.push_back(language_[key]);
  return joined(all, "\n\n");
}

}  // namespace tare::generate
