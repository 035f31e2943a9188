// Turns what a reader gave into kernel arrays, one column at a time as they are needed.
#include "runtime/engine/storage/loaded_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "compiler/terms/layout.h"
#include "runtime/engine/storage/specs.h"
#include "support/text/wording.h"

namespace tare {
namespace {

using kernel::Kind;

constexpr size_t kItemsPerTask = size_t{1} << 14;
constexpr size_t kErrorsShown = 20;

size_t bytes_of(Kind kind) { return kind == Kind::Bool ? 1 : sizeof(Word); }

Word word_at(const void* array, Kind kind, size_t index) {
  if (kind == Kind::Bool) return static_cast<const uint8_t*>(array)[index];
  Word word = 0;
  std::memcpy(&word, static_cast<const char*>(array) + (index * sizeof word), sizeof word);
  return word;
}

template <class Each>
void for_each_range(Workers& workers, size_t count, const Each& each) {
  workers.run((count + kItemsPerTask - 1) / kItemsPerTask, [&](size_t task, int /*worker*/) {
    const size_t end = std::min(count, (task + 1) * kItemsPerTask);
    each(task * kItemsPerTask, end);
  });
}

// The part of a unit's key that belongs to one key column. The last takes any commas left over.
std::string_view key_piece(std::string_view key, size_t piece, size_t pieces) {
  for (size_t skipped = 0; skipped < piece; ++skipped)
    key.remove_prefix(std::min(key.find(','), key.size() - 1) + 1);
  return piece + 1 == pieces ? key : key.substr(0, key.find(','));
}

bool holds_references(const Column& column) {
  const Type& item = column.type.is(TypeKind::List) ? column.type.item() : column.type;
  return column.has_cells() && item.is(TypeKind::Row);
}

}  // namespace

std::vector<Word> LoadContext::encode(const Value& value, const Type& type, Arena& lists,
                                      const std::string& place) const {
  const auto find_row = [&](int table, const Value& key) {
    const KeyIndex& index = keys_of(table);
    const Word word = encode(key, index.type(), lists, place).front();
    Word row = word;
    index.find({&row, 1});
    if (row < 0) throw Error(index.unknown(word).in_data(place));
    return row;
  };
  return Encoder{texts, lists, find_row}.encode(value, type);
}

LoadedTable::LoadedTable(const LoadContext& context, int table, const TableData& data)
    : context_(context),
      table_(context.model.tables[table]),
      data_(data),
      columns_(table_.columns.size()) {}

std::string LoadedTable::place_of(size_t row) const {
  return row < data_.rows ? data_.place_of(row) : table_.units[row - data_.rows].span.place();
}

Word* LoadedTable::allocate(size_t words) { return memory_.emplace_back(words).data(); }

LoadedTable::Arrays& LoadedTable::arrays(int column) {
  if (columns_[column].parts.empty()) columns_[column] = make_arrays(column);
  return columns_[column];
}

LoadedTable::Arrays LoadedTable::make_arrays(int column) {
  const Type type = table_.columns[column].cell_type();
  const std::vector<Kind> kinds = plan::cycle_kinds(type);
  std::vector<const void*> read;
  if (data_.rows > 0) {
    const ColumnData& data = data_.columns[table_.cells_before(column)];
    const auto row_of = [&](size_t row) {
      return type.optional && data.missing[row] != 0 ? data_.rows : row;
    };
    read = type.is(TypeKind::List) ? list_arrays(data, type.item())
                                   : item_arrays(data, type, data_.rows, row_of);
    if (type.optional) read.push_back(data.missing.data());
  }
  read.resize(kinds.size());

  Arrays made{.set_flags = reinterpret_cast<uint8_t*>(allocate(table_.units.size()))};
  made.are_own = !table_.units.empty();
  for (size_t part = 0; part < kinds.size(); ++part) {
    made.parts.push_back(made.are_own || read[part] == nullptr ? copy_of(read[part], kinds[part])
                                                               : const_cast<void*>(read[part]));
  }
  if (table_.columns[column].key) write_unit_keys(column, made);
  if (table_.columns[column].overridable) {
    auto* const missing = static_cast<uint8_t*>(made.parts[plan::part_kinds(type).size()]);
    std::fill(missing + data_.rows, missing + rows(), 1);
  }
  return made;
}

void* LoadedTable::copy_of(const void* read, Kind kind) {
  void* const copy = allocate((rows() * bytes_of(kind) / sizeof(Word)) + 1);
  if (read != nullptr) std::memcpy(copy, read, data_.rows * bytes_of(kind));
  return copy;
}

// `row_of` gives the row count for an item that is missing.
std::vector<const void*> LoadedTable::item_arrays(const ColumnData& data, const Type& type,
                                                  size_t count,
                                                  const std::function<size_t(size_t)>& row_of) {
  switch (type.kind) {
    case TypeKind::Number:
      return {data.numbers.data()};
    case TypeKind::Bool:
      return {data.flags.data()};
    case TypeKind::Choice:
      return {data.choices.data()};
    case TypeKind::Dice:
      return {data.dice_counts.data(), data.dice_sides.data(), data.numbers.data()};
    case TypeKind::Row:
      return {resolved(data, type.table, count, row_of)};
    default:
      return {interned(data.texts, count)};
  }
}

const Word* LoadedTable::interned(const TextItems& texts, size_t count) {
  Word* const codes = allocate(count);
  const bool shared = texts.picks.allocated();
  Buffer<Word> of_stored(shared ? texts.ends.size() : 0);
  Word* const into = shared ? of_stored.data() : codes;
  for_each_range(context_.workers, texts.ends.size(), [&](size_t begin, size_t end) {
    for (size_t text = begin; text < end; ++text)
      into[text] = context_.texts.intern(texts.stored(text));
  });
  for_each_range(context_.workers, shared ? count : 0, [&](size_t begin, size_t end) {
    for (size_t item = begin; item < end; ++item) codes[item] = of_stored[texts.picks[item]];
  });
  return codes;
}

const void* LoadedTable::resolved(const ColumnData& data, int target, size_t count,
                                  const std::function<size_t(size_t)>& row_of) {
  const KeyIndex& index = context_.keys_of(target);
  const void* const keys = item_arrays(data, index.type(), count, row_of).front();
  const Kind kind = plan::part_kinds(index.type()).front();
  Word* const rows = allocate(count);
  for_each_range(context_.workers, count, [&](size_t begin, size_t end) {
    for (size_t item = begin; item < end; ++item) rows[item] = word_at(keys, kind, item);
    index.find({rows + begin, rows + end});
  });

  Diagnostics errors;
  int64_t unknown = 0;
  for (size_t item = 0; item < count; ++item) {
    if (rows[item] >= 0) continue;
    rows[item] = 0;
    if (row_of(item) == data_.rows || ++unknown > static_cast<int64_t>(kErrorsShown)) continue;
    errors.push_back(index.unknown(word_at(keys, kind, item)).in_data(place_of(row_of(item))));
  }
  if (unknown > std::ssize(errors)) {
    errors.push_back(
        error(fmt::format("{} of `{}` name rows that are not there",
                          counted(unknown - std::ssize(errors), "more cell"), table_.name)));
  }
  if (!errors.empty()) throw Error(std::move(errors));
  return rows;
}

const Word* LoadedTable::interleaved(const std::vector<const void*>& parts,
                                     const std::vector<Kind>& kinds, size_t count) {
  Word* const words = allocate(count * kinds.size());
  for (size_t at = 0; at < count; ++at) {
    for (size_t part = 0; part < parts.size(); ++part)
      words[(at * kinds.size()) + part] = word_at(parts[part], kinds[part], at);
  }
  return words;
}

std::vector<const void*> LoadedTable::list_arrays(const ColumnData& data, const Type& item) {
  const std::span<const uint64_t> ends = data.list_ends.span().first(data_.rows);
  const size_t count = ends.back();
  const auto row_of = [&](size_t at) {
    if (item.optional && data.missing_items[at] != 0) return data_.rows;
    return static_cast<size_t>(std::ranges::upper_bound(ends, at) - ends.begin());
  };
  std::vector<const void*> parts = item_arrays(data, item, count, row_of);
  if (item.optional) parts.push_back(data.missing_items.data());
  const std::vector<Kind> kinds = plan::word_kinds(item);
  const bool are_words = kinds.size() == 1 && kinds.front() != Kind::Bool;
  const auto* const words =
      are_words ? static_cast<const Word*>(parts.front()) : interleaved(parts, kinds, count);
  Word* const addresses = allocate(data_.rows);
  Word* const lengths = allocate(data_.rows);
  for_each_range(context_.workers, data_.rows,
                 [&, width = kinds.size()](size_t first, size_t last) {
                   for (size_t row = first; row < last; ++row) {
                     const size_t begin = row == 0 ? 0 : ends[row - 1];
                     addresses[row] = word_of(words + (begin * width));
                     lengths[row] = static_cast<Word>(ends[row] - begin);
                   }
                 });
  return {addresses, lengths};
}

std::vector<Word> LoadedTable::cell(int column, size_t row) {
  std::vector<Word> words;
  for (const Kind kind : plan::word_kinds(table_.columns[column].cell_type())) {
    words.push_back(word_at(array(column, static_cast<int>(words.size())), kind, row));
  }
  return words;
}

void LoadedTable::write(const Arrays& to, const Type& type, size_t row,
                        const std::vector<Word>& words) {
  const std::vector<Kind> kinds = plan::word_kinds(type);
  for (size_t part = 0; part < kinds.size(); ++part) {
    // Words are little-endian, so a bool's byte is the first.
    std::memcpy(static_cast<char*>(to.parts[part]) + (row * bytes_of(kinds[part])), &words[part],
                bytes_of(kinds[part]));
  }
}

void LoadedTable::set_cell(int column, size_t row, const std::vector<Word>& words) {
  const Type type = table_.columns[column].cell_type();
  Arrays& to = arrays(column);
  if (!to.are_own) {
    const std::vector<Kind> kinds = plan::word_kinds(type);
    for (size_t part = 0; part < kinds.size(); ++part)
      to.parts[part] = copy_of(to.parts[part], kinds[part]);
    to.are_own = true;
  }
  write(to, type, row, words);
  if (row >= data_.rows) set_flags(column)[row - data_.rows] = 1;
}

void LoadedTable::write_unit_keys(int column, const Arrays& to) {
  const Column& declared = table_.columns[column];
  const size_t piece = std::ranges::find(table_.keys, column) - table_.keys.begin();
  const ColumnSpec spec = spec_of(context_.model, declared);
  for (size_t row = data_.rows; row < rows(); ++row) {
    const std::string& key = table_.units[row - data_.rows].key;
    const Value value = read_value(spec, key_piece(key, piece, table_.keys.size()), place_of(row));
    write(to, declared.type, row, context_.encode(value, declared.type, lists_, place_of(row)));
  }
}

void LoadedTable::verify() {
  Diagnostics errors;
  for (int column = 0; column < std::ssize(table_.columns); ++column) {
    if (!holds_references(table_.columns[column])) continue;
    try {
      arrays(column);
    } catch (const Error& failure) {
      errors.insert(errors.end(), failure.diagnostics().begin(), failure.diagnostics().end());
    }
  }
  if (!errors.empty()) throw Error(std::move(errors));
  if (!table_.units.empty() && !table_.keys.empty()) verify_unit_keys();
}

void LoadedTable::forget_references() {
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (holds_references(table_.columns[column])) columns_[column] = {};
  }
}

void LoadedTable::verify_unit_keys() {
  const auto key_of = [&](size_t row) {
    std::vector<Word> key;
    key.reserve(table_.keys.size());
    for (const int column : table_.keys)
      key.push_back(comparable_key(cell(column, row).front(), table_.columns[column].type));
    return key;
  };
  std::map<std::vector<Word>, size_t> units;
  Diagnostics errors;
  const auto report = [&](size_t unit_row, size_t other_row) {
    const Unit& unit = table_.units[unit_row - data_.rows];
    errors.push_back(error(fmt::format("`{}` already has a row `{}`, at {}", table_.name, unit.key,
                                       place_of(other_row)))
                         .at(unit.span)
                         .offer(Hint::Kind::SetCellsInstead));
  };
  for (size_t row = data_.rows; row < rows(); ++row) {
    if (const auto [first, is_new] = units.emplace(key_of(row), row); !is_new)
      report(row, first->second);
  }
  for (size_t row = 0; row < data_.rows; ++row) {
    if (const auto unit = units.find(key_of(row)); unit != units.end()) report(unit->second, row);
  }
  if (!errors.empty()) throw Error(std::move(errors));
}

}  // namespace tare
