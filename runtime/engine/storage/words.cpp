// Reads and writes values by the layout of their type.
#include "runtime/engine/storage/words.h"

#include <algorithm>

#include "compiler/terms/layout.h"

namespace tare {
namespace {

List decode_list(const Word* words, const Type& item, const Interner& texts) {
  const size_t stride = plan::word_kinds(item).size();
  List items;
  items.reserve(words[1]);
  for (Word index = 0; index < words[1]; ++index) {
    items.push_back(decode(address_in(words[0]) + (index * stride), item, texts));
  }
  return items;
}

Record decode_record(const Word* words, const Type& type, const Interner& texts) {
  Record fields;
  for (const Type& field : *type.parts) {
    fields.push_back({(*type.names)[fields.size()], decode(words, field, texts), field.format()});
    words += plan::word_kinds(field).size();
  }
  return fields;
}

}  // namespace

Value decode(const Word* words, const Type& type, const Interner& texts) {
  if (type.optional && words[plan::part_kinds(type).size()] != 0) return Missing{};
  switch (type.kind) {
    case TypeKind::Number:
      return type.size.from_base(number_in(words[0])) + 0.0;  // no zero is negative
    case TypeKind::Bool:
      return words[0] != 0;
    case TypeKind::Text:
      return std::string(texts.text(words[0]));
    case TypeKind::Choice:
      return (*type.names)[words[0]];
    case TypeKind::Dice:
      return Dice{number_in(words[0]), number_in(words[1]), number_in(words[2]) + 0.0};
    case TypeKind::Row:
      return static_cast<double>(words[0]);
    case TypeKind::List:
      return decode_list(words, type.item(), texts);
    case TypeKind::Record:
      return decode_record(words, type, texts);
    default:
      return Missing{};
  }
}

std::vector<Word> Encoder::encode(const Value& value, const Type& type) const {
  std::vector<Word> words;
  if (value.is<Missing>()) {
    words.resize(plan::part_kinds(type).size());
  } else if (type.is(TypeKind::Row)) {
    words = {find_row(type.table, value)};
  } else if (type.is(TypeKind::Choice)) {
    words = {std::ranges::find(*type.names, value.as<std::string>()) - type.names->begin()};
  } else if (const auto* number = std::get_if<double>(&value)) {
    words = {word_of(type.size.to_base(*number))};
  } else if (const auto* dice = std::get_if<Dice>(&value)) {
    words = {word_of(dice->count), word_of(dice->sides), word_of(dice->bonus)};
  } else if (const auto* items = std::get_if<List>(&value)) {
    Word* next = lists.allocate(items->size() * plan::word_kinds(type.item()).size());
    words = {word_of(next), std::ssize(*items)};
    for (const Value& item : *items) next = std::ranges::copy(encode(item, type.item()), next).out;
  } else {
    words = {value.is<bool>() ? Word{value.as<bool>()} : texts.intern(value.as<std::string>())};
  }
  if (type.optional) words.push_back(value.is<Missing>() ? 1 : 0);
  return words;
}

}  // namespace tare
