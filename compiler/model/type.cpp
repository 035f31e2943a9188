// Makes types, and says them in words.
#include "compiler/model/type.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/wording.h"

namespace tare {
namespace {

template <class T>
std::shared_ptr<const std::vector<T>> shared(std::vector<T> items) {
  return std::make_shared<const std::vector<T>>(std::move(items));
}

std::string shown_measure(const Type& type) {
  return type.declared_measure.empty() ? type.measure.spelling() : type.declared_measure;
}

std::string number_spelling(const Type& type) {
  const std::string measure = shown_measure(type);
  if (type.is(TypeKind::Dice)) return measure.empty() ? "dice" : "dice of " + measure;
  if (type.flavor == Flavor::Int) return measure.empty() ? "int" : "int of " + measure;
  if (type.flavor == Flavor::Percent) return "percent";
  return measure.empty() ? "number" : measure;
}

std::string required_spelling(const Type& type) {
  switch (type.kind) {
    case TypeKind::Number:
    case TypeKind::Dice:
      return number_spelling(type);
    case TypeKind::Bool:
      return "bool";
    case TypeKind::Text:
      return "text";
    case TypeKind::Choice:
      return fmt::format("one of [\"{}\"]", fmt::join(*type.names, "\", \""));
    case TypeKind::Row:
      return "row of " + type.names->front();
    case TypeKind::List:
      return "list of " + type.item().spelling();
    case TypeKind::Record:
      if (type.is_member()) return "member of " + type.group_name();
      return fmt::format("{{{}}}", fmt::join(*type.names, ", "));
    case TypeKind::Address:
    case TypeKind::None:
    case TypeKind::Error:
      break;
  }
  return "none";
}

}  // namespace

Type Type::of(TypeKind kind) { return {.kind = kind, .optional = kind == TypeKind::None}; }

Type Type::number(Measure measure, Flavor flavor) {
  return {.kind = TypeKind::Number, .flavor = flavor, .measure = std::move(measure)};
}

Type Type::choice(std::vector<std::string> values) {
  return {.kind = TypeKind::Choice, .names = shared(std::move(values))};
}

Type Type::row(int table, std::string name) {
  return {.kind = TypeKind::Row, .names = shared<std::string>({std::move(name)}), .table = table};
}

Type Type::list(Type item) {
  if (item.is_error()) return item;
  return {.kind = TypeKind::List, .parts = shared<Type>({std::move(item)})};
}

Type Type::record(std::vector<std::string> names, std::vector<Type> fields) {
  return {.kind = TypeKind::Record,
          .names = shared(std::move(names)),
          .parts = shared(std::move(fields))};
}

Type Type::member(std::string group, const Type& fixed, const Type& changing) {
  std::vector<std::string> changing_names = *changing.names;
  changing_names.push_back(std::move(group));
  std::vector<Type> fields = *fixed.parts;
  fields.push_back(number());
  fields.push_back({.kind = TypeKind::Address,
                    .names = shared(std::move(changing_names)),
                    .parts = changing.parts});
  std::vector<std::string> fixed_names = *fixed.names;
  fixed_names.resize(fields.size());
  return record(std::move(fixed_names), std::move(fields));
}

Type Type::or_missing(bool may_be_missing) const {
  Type type = *this;
  type.optional = optional || may_be_missing;
  return type;
}

Type Type::never_missing() const {
  Type type = *this;
  type.optional = false;
  return type;
}

Type Type::derived() const {
  if (runs != Runs::None) return *this;
  if (is(TypeKind::List)) return list(item().derived()).or_missing(optional);
  if (!is(TypeKind::Number)) return *this;
  return number(measure, flavor == Flavor::Int ? Flavor::Plain : flavor).or_missing(optional);
}

Type Type::settled() const {
  if (runs != Runs::None) return *this;
  if (is(TypeKind::List)) return list(item().settled()).or_missing(optional);
  Type type = derived();
  if (type.flavor == Flavor::AnyMeasure) type.flavor = Flavor::Plain;
  return type;
}

std::string Type::spelling() const {
  std::string required = required_spelling(*this);
  if (!optional || is(TypeKind::None)) return required;
  return is(TypeKind::List) ? "(" + required + ")?" : required + "?";
}

std::string Type::description() const {
  switch (kind) {
    case TypeKind::Number:
      if (flavor == Flavor::Percent) return "a percentage";
      return measure.is_plain() ? "a plain number"
                                : fmt::format("a number in `{}`", measure.spelling());
    case TypeKind::Dice:
      return measure.is_plain() ? "dice" : fmt::format("dice in `{}`", shown_measure(*this));
    case TypeKind::Bool:
      return "true or false";
    case TypeKind::Text:
      return "text";
    case TypeKind::Choice:
      return "one of " + list_names(*names, "or");
    case TypeKind::Row:
      return fmt::format("a row of `{}`", names->front());
    case TypeKind::List:
      return item().is(TypeKind::None) ? "an empty list" : fmt::format("a `{}`", spelling());
    case TypeKind::Record:
      if (is_member()) return fmt::format("a member of `{}`", group_name());
      return "a result with " + list_names(*names);
    case TypeKind::Address:
    case TypeKind::None:
    case TypeKind::Error:
      break;
  }
  return "`none`";
}

Format Type::format() const {
  if (is(TypeKind::List)) return item().format();
  return {shown_measure(*this), flavor == Flavor::Percent, decimals};
}

int word_count(const Type& type) {
  int words = type.is(TypeKind::Dice) ? 3 : type.is(TypeKind::List) ? 2 : 1;
  if (type.is(TypeKind::Record)) {
    words = 0;
    for (const Type& field : *type.parts) words += word_count(field);
  }
  return words + (type.optional ? 1 : 0);
}

bool same_values(const Type& a, const Type& b) {
  if (a.kind != b.kind) return false;
  switch (a.kind) {
    case TypeKind::Number:
      return a.measure == b.measure;
    case TypeKind::Dice:
      return a.measure == b.measure && a.size == b.size;
    case TypeKind::Choice:
      return a.names == b.names || *a.names == *b.names;
    case TypeKind::Row:
      return a.table == b.table;
    case TypeKind::Address:
      return a.names == b.names;
    case TypeKind::Record:
      if (*a.names != *b.names) return false;
      [[fallthrough]];
    case TypeKind::List:
      return std::ranges::equal(*a.parts, *b.parts, [](const Type& x, const Type& y) {
        return x.optional == y.optional && same_values(x, y);
      });
    default:
      return true;
  }
}

}  // namespace tare
