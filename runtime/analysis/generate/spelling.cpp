// Spells numbers, text, comments and conditions in a language.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "runtime/analysis/generate/language.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/values/tolerance.h"

namespace tare::generate {
namespace {

constexpr size_t kCommentWidth = 88;

struct Operator {
  std::string_view sign;
  Precedence precedence;
};

constexpr auto kOperators = std::to_array<Operator>({
    {"?", Precedence::Choice},       {"??", Precedence::Choice},
    {"if", Precedence::Choice},      {"as", Precedence::Choice},
    {"|", Precedence::Choice},       {"||", Precedence::Or},
    {"or", Precedence::Or},          {"&&", Precedence::And},
    {"and", Precedence::And},        {"==", Precedence::Comparison},
    {"===", Precedence::Comparison}, {"!=", Precedence::Comparison},
    {"!==", Precedence::Comparison}, {"~=", Precedence::Comparison},
    {"<", Precedence::Comparison},   {"<=", Precedence::Comparison},
    {">", Precedence::Comparison},   {">=", Precedence::Comparison},
    {"+", Precedence::Sum},          {"-", Precedence::Sum},
    {"..", Precedence::Sum},         {"*", Precedence::Product},
    {"/", Precedence::Product},
});

// Calls `visit` with each offset that lies outside all brackets and text.
template <class Visit>
void at_top_level(std::string_view code, const Visit& visit) {
  int depth = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    const char letter = code[at];
    if (letter == '"') {
      at = after_literal(code, at) - 1;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      --depth;
    } else if (depth == 0) {
      visit(at);
    }
  }
}

// It would end a line or a comment, or turn the text around it, where no reader could see it.
bool is_hidden(int32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0xa0) || (code >= 0x2000 && code <= 0x200f) ||
         (code >= 0x2028 && code <= 0x202f) || (code >= 0x205f && code <= 0x2069) || code == 0xfeff;
}

// Godot takes at most 18 digits as a whole number, and scales that by a power of ten.
bool is_read_exactly(std::string_view written) {
  const size_t mark = std::min(written.find('e'), written.size());
  std::string digits(written.substr(0, mark));
  int exponent = mark < written.size() ? std::stoi(std::string(written.substr(mark + 1))) : 0;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int>(digits.size() - point);
  }
  return digits.size() <= 18 && std::stoll(digits) < (int64_t{1} << 53) && std::abs(exponent) <= 22;
}

std::string shortest(double size) {
  std::string written = fmt::to_string(size);
  if (const size_t plus = written.find('+'); plus != std::string::npos) written.erase(plus, 1);
  if (const size_t zero = written.find("e-0"); zero != std::string::npos)
    written.erase(zero + 2, 1);
  return written;
}

std::string with_point(const std::string& written) {
  return written.find_first_of(".e") == std::string::npos ? written + ".0" : written;
}

// A short decimal and what it lacks, or else the bits themselves.
std::string in_parts(double value) {
  const std::string sign = value < 0 ? "-" : "";
  const double size = std::fabs(value);
  if (size > 1e-7 && size < 1e14) {
    const double near = std::stod(fmt::format("{:.13e}", size));
    const std::string rest = fmt::format("{:.3e}", std::fabs(size - near));
    const std::string first = with_point(shortest(near));
    if (is_read_exactly(first))
      return fmt::format("{}{} {} {}", sign, first, (near < size) == (value > 0) ? "+" : "-", rest);
  }
  int exponent = 0;
  auto digits = static_cast<int64_t>(std::ldexp(std::frexp(size, &exponent), 53));
  for (exponent -= 53; digits % 2 == 0; digits /= 2) ++exponent;
  return fmt::format("{}{} * pow(2.0, {}.0)", sign, digits, exponent);
}

// Lines that can neither end the comment nor join the next line to it.
Pieces comment_lines(std::string_view text, bool is_xml) {
  Pieces lines;
  for (std::string_view rest : split_lines(text)) {
    std::string line;
    while (!rest.empty()) {
      const utf8::Character character = utf8::first(rest);
      const std::string_view letter = rest.substr(0, character.bytes);
      rest.remove_prefix(character.bytes);
      if (letter == " " && line.size() + std::min(rest.find(' '), rest.size()) >= kCommentWidth) {
        lines.push_back(std::exchange(line, ""));
      } else if (is_xml && (letter == "<" || letter == "&")) {
        line += letter == "<" ? "&lt;" : "&amp;";
      } else {
        if (letter == "/" && (line.ends_with('*') || line.ends_with("?"
                                                                    "?")))
          line += ' ';
        line += is_hidden(character.code) ? " " : letter;
      }
    }
    lines.push_back(line);
  }
  for (std::string& line : lines) {
    line.resize(line.find_last_not_of(' ') + 1);
    if (line.ends_with('\\')) line += '.';
  }
  return lines;
}

}  // namespace

size_t after_literal(std::string_view code, size_t at) {
  for (++at; at < code.size() && code[at] != '"'; ++at) at += code[at] == '\\' ? 1 : 0;
  return at + 1;
}

Precedence precedence_of(std::string_view code) {
  if (code.empty()) return Precedence::Term;
  Precedence loosest = code.starts_with("not ") ? Precedence::Not
                       : std::string_view("-!*#").find(code.front()) != std::string_view::npos
                           ? Precedence::Unary
                           : Precedence::Term;
  at_top_level(code, [&](size_t at) {
    // A cast.
    if (at > 0 && code[at - 1] == ')' && code[at] != '.' && code[at] != '-')
      loosest = std::min(loosest, Precedence::Unary);
    if (code[at] != ' ') return;
    const std::string_view sign = code.substr(at + 1, code.find(' ', at + 1) - at - 1);
    const auto found = std::ranges::find(kOperators, sign, &Operator::sign);
    loosest = std::min(loosest, found == kOperators.end() ? Precedence::Unary : found->precedence);
  });
  return loosest;
}

std::string grouped(const std::string& code, Precedence least) {
  return precedence_of(code) < least ? "(" + code + ")" : code;
}

std::string Language::number(double value, bool may_be_bare) const {
  if (std::isnan(value)) return (*this)["nan"];
  const std::string sign = value < 0 ? "-" : "";
  if (std::isinf(value)) return sign + (*this)["inf"];
  std::string written = shortest(std::fabs(value));
  if (!has("numbers_are_floats") && !(may_be_bare && std::fabs(value) < 1e9))
    written = with_point(written);
  return has("long_numbers_are_misread") && !is_read_exactly(written) ? in_parts(value)
                                                                      : sign + written;
}

std::string Language::text(std::string_view value) const {
  const std::string& escape = (*this)["escape"];
  std::string literal = "\"";
  while (!value.empty()) {
    const utf8::Character character = utf8::first(value);
    const std::string_view letter = value.substr(0, character.bytes);
    value.remove_prefix(character.bytes);
    if (letter == "\n" || letter == "\t") {
      literal += letter == "\n" ? "\\n" : "\\t";
    } else if (!is_hidden(character.code)) {
      const bool is_trigraph = escape == "octal" && letter == "?" && literal.ends_with('?');
      if (letter == "\"" || letter == "\\" || is_trigraph) literal += '\\';
      literal += letter;
    } else if (escape == "unicode") {
      literal += fmt::format("\\u{:04x}", character.valid() ? character.code : 0xfffd);
    } else {
      for (const char byte : letter) {
        literal += fmt::format(fmt::runtime(escape == "octal" ? "\\{:03o}" : "\\{:03}"),
                               static_cast<unsigned>(static_cast<unsigned char>(byte)));
      }
    }
  }
  return literal + '"';
}

std::string Language::comment(std::string_view lines) const {
  Pieces written = comment_lines(lines, false);
  for (std::string& line : written) line = fill("comment", {line});
  return joined(written, "\n");
}

std::string Language::doc(const Pieces& lines) const {
  Pieces written = comment_lines(joined(lines, "\n"), has("docs_are_xml"));
  if (written.empty()) return {};
  if (written.size() == 1 && has("doc_line")) return fill("doc_line", written) + '\n';
  for (std::string& line : written) line = fill("doc", {line});
  return fill_or_keep("doc_block", {joined(written, "\n")}) + '\n';
}

std::string Language::negated(const std::string& condition) const {
  const Precedence precedence = precedence_of(condition);
  if (condition.starts_with('!') && precedence == Precedence::Unary) return condition.substr(1);
  if (precedence == Precedence::Comparison) {
    const std::array signs = {" " + (*this)["equal"] + " ", " " + (*this)["unequal"] + " "};
    std::string opposite;
    at_top_level(condition, [&](size_t at) {
      for (size_t which = 0; which < signs.size(); ++which) {
        if (condition.compare(at, signs[which].size(), signs[which]) == 0)
          opposite = std::string(condition).replace(at, signs[which].size(), signs[1 - which]);
      }
    });
    if (!opposite.empty()) return opposite;
  }
  return fill("not", {condition});
}

std::string Language::all_of(std::span<const std::string> conditions) const {
  if (conditions.size() == 1) return conditions.front();
  Pieces parts;
  for (const std::string& condition : conditions)
    parts.push_back(grouped(condition, Precedence::And));
  return joined(parts, " " + (*this)["and"] + " ");
}

std::string Language::any_of(std::span<const std::string> conditions) const {
  Pieces parts;
  for (const std::string& condition : conditions) {
    parts.push_back(precedence_of(condition) == Precedence::Or
                        ? condition
                        : grouped(condition, Precedence::Not));
  }
  return joined(parts, " " + (*this)["or"] + " ");
}

std::string Language::compared(const std::string& a, std::string_view sign,
                               const std::string& b) const {
  if (sign == "==" || sign == "!=") sign = (*this)[sign == "==" ? "equal" : "unequal"];
  // Compilers warn of a `!` on one side.
  const auto side = [](const std::string& code) {
    return code.starts_with('!') ? "(" + code + ")" : grouped(code, Precedence::Sum);
  };
  return fmt::format("{} {} {}", side(a), sign, side(b));
}

std::string Language::ternary(const std::string& condition, const std::string& then,
                              const std::string& otherwise) const {
  const bool is_logic = has("truthy_ternary");
  const Precedence least = is_logic ? Precedence::And : Precedence::Or;
  return fill(is_logic ? "truthy_ternary" : "ternary",
              {grouped(condition, least), grouped(then, least), grouped(otherwise, least)});
}

}  // namespace tare::generate
