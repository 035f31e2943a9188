// Tells from a few tokens what starts at one. Most keywords are keywords only in such places.
#include "grammar/parser/landmarks.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "support/text/wording.h"

namespace tare::parser {
namespace {

constexpr std::array<std::string_view, 14> kKeywords = {
    "let",  "param", "fn",  "measure", "table", "unit",   "check",
    "warn", "fit",   "sim", "show",    "plot",  "import", "scenario"};

constexpr std::pair<std::string_view, std::string_view> kForeignKeywords[] = {
    {"var", "let"},         {"const", "let"},    {"def", "fn"},     {"func", "fn"},
    {"function", "fn"},     {"assert", "check"}, {"print", "show"}, {"include", "import"},
    {"parameter", "param"}, {"warning", "warn"}};

bool is_name(const Token& token) { return token.kind == TokenKind::Name; }

// A name, text or number on the line of the token before it.
bool continues_with_subject(const Token& token) {
  return !token.starts_line &&
         (is_name(token) || token.kind == TokenKind::Text || token.kind == TokenKind::Number ||
          token.kind == TokenKind::Dice || token.kind == TokenKind::Bad || token.is(kTemplateOpen));
}

}  // namespace

bool starts_line(const Token* at) { return at->starts_line; }

bool is_declaration_keyword(const Token* at) {
  return is_name(*at) && std::ranges::find(kKeywords, at->spelling) != kKeywords.end();
}

bool starts_declaration(const Token* at) {
  if (!is_declaration_keyword(at) || at[1].starts_line) return false;
  if (at->is("show", "plot") && at[1].is("if", "match", "true", "false", "none")) return true;
  if (at->is("show", "plot") && (at[1].is("[") || opens_arguments(at + 1)))
    return !at->touches(at[1]);
  if (at->is("scenario")) return continues_with_subject(at[1]) && at[2].is("{");
  if (at->is("unit")) return continues_with_subject(at[1]) && at[2].is("in");
  return continues_with_subject(at[1]) || (at->is("let") && at[1].is_word() && at[2].is("=", ":"));
}

bool starts_next_declaration(const Token* at) { return at->starts_line && starts_declaration(at); }

bool starts_bare_let(const Token* at) { return is_name(*at) && at[1].is("=", ":"); }

bool starts_bare_function(const Token* at) {
  return is_name(*at) && !is_declaration_keyword(at) && at[1].is("(") &&
         step_over(at + 1)->is("=", "->");
}

std::optional<std::string_view> meant_keyword(const Token* at) {
  if (!is_name(*at) || is_declaration_keyword(at)) return std::nullopt;
  if (!continues_with_subject(at[1]) && !at[1].is("(")) return std::nullopt;
  for (const auto& [foreign, keyword] : kForeignKeywords) {
    if (at->is(foreign)) return keyword;
  }
  const std::vector<std::string> keywords(kKeywords.begin(), kKeywords.end());
  const std::optional<std::string> nearest = nearest_name(at->spelling, keywords);
  if (!nearest) return std::nullopt;
  return *std::ranges::find(kKeywords, *nearest);
}

bool starts_member(const Token* at) {
  if (at->is("key") && is_name(at[1]) && !at[1].starts_line) return true;
  return at->is_word() && at[1].is("=", ":");
}

bool changes_in_place(const Token* at) { return at->is("+=", "-=", "*=", "/="); }

bool starts_change(const Token* at) {
  if (!is_name(*at)) return false;
  const Token* after = at + 1;
  while ((after->is(".") && after[1].is_word()) ||
         (after->is("[", "(") && after->partner != nullptr))
    after = after->is(".") ? after + 2 : step_over(after);
  return changes_in_place(after) || (after->is("=") && after > at + 1 && !after[-1].is(")"));
}

bool starts_arm(const Token* at) {
  return (at->kind == TokenKind::Text || at->is("else")) && at[1].is("=>", "or");
}

bool starts_block_entry(const Token* at) {
  return starts_arm(at) || starts_member(at) || starts_change(at) || at->kind == TokenKind::Row ||
         at->is("return") || (at->is("let", "param") && starts_declaration(at));
}

bool starts_row_param(const Token* at) { return at->is("param") && starts_declaration(at); }

bool starts_sim_section(const Token* at) {
  return (at->is("start", "step", "end") && at[1].is("{")) ||
         (at->is("until") && starts_value(at + 1));
}

bool starts_value(const Token* at) {
  return is_name(*at) || at->kind == TokenKind::Number || at->kind == TokenKind::Dice ||
         at->kind == TokenKind::Text ||
         at->is("(", "[", kTemplateOpen, "true", "false", "none", "self", "match", "not");
}

bool opens_options(const Token* at) { return at->is("(") && at[1].is_word() && at[2].is(":"); }

bool opens_arguments(const Token* at) { return at->is("(") && !opens_options(at); }

bool splits_number(const Token* at) {
  return at->is(",") && at[-1].kind == TokenKind::Number && at[1].kind == TokenKind::Number &&
         at[-1].touches(*at) && at->touches(at[1]);
}

bool names_argument(const Token* at) { return at[-1].is(",") && starts_bare_let(at); }

bool starts_spreadsheet_if(const Token* at) {
  if (!at->is("if") || !at[1].is("(") || at[1].partner == nullptr) return false;
  if (at[1].partner[1].is("then")) return false;
  for (const Token* inner = at + 2; inner < at[1].partner; inner = step_over(inner)) {
    if (inner->is(",")) return true;
  }
  return false;
}

const Token* step_over(const Token* at) {
  return (at->partner != nullptr && at->partner > at ? at->partner : at) + 1;
}

}  // namespace tare::parser
