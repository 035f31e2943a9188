// Looks at the comparison, index, call, `match` or declaration that the place is in.
#include "tools/assist/expected_type.h"

#include <string>
#include <utility>
#include <vector>

namespace tare::assist {
namespace {

// Of the input that `at` starts, in the call that `bracket` opens.
Type input_type(const Namespace& names, const Token* bracket, const Token* at) {
  const auto found = names.function_names.find(std::string(bracket[-1].spelling));
  if (found == names.function_names.end()) return {};
  size_t position = 0;
  for (const Token* comma = bracket;
       (comma = find_outside_brackets(comma + 1, at, ",")) != nullptr;)
    ++position;
  const auto& inputs = names.functions[found->second.index].parameters;
  return position < inputs.size() ? inputs[position].value_or(Type{}) : Type{};
}

}  // namespace

Type expected_type(const Knowledge& knowledge, const Site& site) {
  const Model& model = *knowledge.model;
  const Token* at = site.at;
  const Token* inner = site.open.empty() ? nullptr : site.open.back();
  const bool starts_item = inner != nullptr && at[-1].is("[", "(", ",");
  if (at[-1].is("==", "!=", "<", "<=", ">", ">=", "??")) return site.type_before(at - 2);
  if (starts_item && inner->is("[") && inner[-1].is("in")) {
    return site.type_before(inner - (inner[-2].is("not") ? 3 : 2));
  }
  if (starts_item && inner->is("[") && inner[-1].touches(*inner) && ends_value(inner - 1)) {
    const Type list = site.type_before(inner - 1);
    return list.is(TypeKind::List) && list.item().is(TypeKind::Row) ? list.item() : Type{};
  }
  if (starts_item && inner->is("(")) return input_type(knowledge.names(), inner, at);
  if (inner != nullptr && inner->is("{") && !site.is_in_block()) {
    const Token* subject = start_of_chain(inner - 1);
    const bool is_case = site.member == at || at[-1].is("or");
    if (is_case && subject[-1].is("match")) return site.type_before(inner - 1);
  }
  if (at[-1].is("=") && site.head->is("unit") && site.table() >= 0) {
    const int column = model.tables[site.table()].column_named(at[-2].spelling);
    if (column >= 0) return model[{site.table(), column}].type;
  }
  const bool gives_value = at[-1].is("=", "then", "else", "=>") || site.option() == "default";
  const Token* one = gives_value ? find_outside_brackets(site.member, at, "one") : nullptr;
  if (one == nullptr || !one[1].is("of") || !one[2].is("[")) return {};
  std::vector<std::string> choices;
  for (const Token* token = one + 3; token < at && !token->is("]"); ++token) {
    const std::string_view text = token->span.text();
    if (token->kind == TokenKind::Text) choices.emplace_back(text.substr(1, text.size() - 2));
  }
  return Type::choice(std::move(choices));
}

}  // namespace tare::assist
