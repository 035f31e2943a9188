// Reads and writes values by the layout of their type.
#include "runtime/engine/storage/words.h"

#include <algorithm>
#include <utility>

#include "compiler/terms/layout.h"
#include "runtime/engine/routines/group_memory.h"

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

void keep_pointed_to(Word* words, const Type& type, Arena& arena) {
  if (type.is(TypeKind::Address) && !type.names)
    words[0] = word_of(copy_of_memory(address_in(words[0]), arena));
  if (type.is(TypeKind::Record)) {
    for (const Type& field : *type.parts)
      keep_pointed_to(std::exchange(words, words + word_count(field)), field, arena);
  }
  if (!type.is(TypeKind::List)) return;
  const size_t stride = word_count(type.item());
  const auto count = static_cast<size_t>(words[1]);
  Word* const copy = arena.allocate(count * stride);
  std::copy_n(address_in(words[0]), count * stride, copy);
  words[0] = word_of(copy);
  for (size_t item = 0; item < count; ++item)
    keep_pointed_to(copy + (item * stride), type.item(), arena);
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
