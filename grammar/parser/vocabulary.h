// How the kinds of formula and type are spelt, in source and in a printed tree.
#pragma once

#include <string_view>
#include <utility>

#include "grammar/syntax.h"

namespace tare::parser {

inline constexpr std::pair<syntax::ExprKind, std::string_view> kSpellings[] = {
    {syntax::ExprKind::Error, "error"},     {syntax::ExprKind::Template, "template"},
    {syntax::ExprKind::True, "true"},       {syntax::ExprKind::False, "false"},
    {syntax::ExprKind::None, "none"},       {syntax::ExprKind::Self, "self"},
    {syntax::ExprKind::List, "list"},       {syntax::ExprKind::Comprehension, "each"},
    {syntax::ExprKind::Index, "index"},     {syntax::ExprKind::If, "if"},
    {syntax::ExprKind::Match, "match"},     {syntax::ExprKind::Not, "not"},
    {syntax::ExprKind::Negate, "negate"},   {syntax::ExprKind::Or, "or"},
    {syntax::ExprKind::And, "and"},         {syntax::ExprKind::Equal, "=="},
    {syntax::ExprKind::NotEqual, "!="},     {syntax::ExprKind::Less, "<"},
    {syntax::ExprKind::LessEqual, "<="},    {syntax::ExprKind::Greater, ">"},
    {syntax::ExprKind::GreaterEqual, ">="}, {syntax::ExprKind::In, "in"},
    {syntax::ExprKind::NotIn, "not in"},    {syntax::ExprKind::Fallback, "??"},
    {syntax::ExprKind::Range, ".."},        {syntax::ExprKind::Add, "+"},
    {syntax::ExprKind::Subtract, "-"},      {syntax::ExprKind::Multiply, "*"},
    {syntax::ExprKind::Divide, "/"},        {syntax::ExprKind::Power, "^"},
    {syntax::ExprKind::Between, "between"}, {syntax::ExprKind::Within, "within"},
};

constexpr syntax::ExprKind kind_spelt(std::string_view wanted) {
  for (const auto& [kind, spelling] : kSpellings) {
    if (spelling == wanted) return kind;
  }
  return syntax::ExprKind::Error;
}

constexpr std::string_view spelling_of(syntax::ExprKind wanted) {
  for (const auto& [kind, spelling] : kSpellings) {
    if (kind == wanted) return spelling;
  }
  return {};
}

// The types that are one word.
inline constexpr std::pair<syntax::TypeKind, std::string_view> kTypeWords[] = {
    {syntax::TypeKind::Number, "number"},   {syntax::TypeKind::Int, "int"},
    {syntax::TypeKind::Percent, "percent"}, {syntax::TypeKind::Bool, "bool"},
    {syntax::TypeKind::Text, "text"},       {syntax::TypeKind::Dice, "dice"},
};

}  // namespace tare::parser
