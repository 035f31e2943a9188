// Names one cell: as a column of the same row, of the row before, of the same row elsewhere, or of
// one fixed row.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/formulas/translate/translator.h"
#include "support/text/wording.h"

namespace tare::formulas {
namespace {

// Of a row that may not be there, and then is blank in the sheet.
Phrase or_blank(Phrase cell) {
  if (cell.sort.gap == Sort::Never) cell.sort.gap = Sort::BlankCell;
  return cell.is(Sort::Text) ? as_result(std::move(cell)) : cell;
}

}  // namespace

Phrase Translator::named(const MappedName& name, const std::string& prefix) {
  needs_->names.insert(&name);
  if (name.sort.kind == Sort::Other)
    throw Untranslatable{
        fmt::format("it reads `{}`, which has dates or errors in it", printable(name.name))};

  const Phrase read{prefix + name.name, Binds::Atom, name.sort};
  return read.is(Sort::Text) ? as_result(read) : read;
}

Phrase Translator::field_of(const Phrase& row, const MappedTable& table, size_t field) {
  const auto found = table.fields.find(field);
  if (found == table.fields.end())
    throw Untranslatable{fmt::format("it reads beyond the columns of `{}`", table.name)};
  Phrase cell = named(found->second, row.text + '.');
  cell.errors = row.errors;
  if (cell.sort.gap == Sort::Never) cell.sort.gap = row.sort.gap;
  return cell;
}

Phrase Translator::line_in(const MappedTable& table, const std::string& row) {
  needs_->lines.insert(&table);
  return {row.empty() ? table.line_column : row + '.' + table.line_column};
}

Phrase Translator::own_line(bool is_row, int64_t offset) {
  if (home_ != nullptr && home_->transposed != is_row)
    return shifted(line_in(*home_, ""), static_cast<double>(offset));
  return number_phrase(static_cast<double>(is_row ? cell_.address.row : cell_.address.column) + 1 +
                       static_cast<double>(offset));
}

bool Translator::moves(const Reference& reference, bool last) const {
  if (home_ == nullptr) return false;
  if (home_->transposed) return !(last ? reference.right : reference.left).fixed;
  return !(last ? reference.bottom : reference.top).fixed;
}

Phrase Translator::cell_value(CellId target, bool moves) {
  if (const auto found = mapping_.values.find(target); found != mapping_.values.end())
    return named(found->second, "");
  const MappedTable* table = mapping_.table_with(target);
  if (table != nullptr && table == home_ && moves) {
    const size_t own = *home_->record_at(home_->line_of(cell_.address));
    const size_t other = *home_->record_at(home_->line_of(target.address));
    const MappedName& field = home_->fields.at(home_->field_of(target.address));
    if (other == own) return named(field, "");
    if (other + 1 == own || other == own + 1) {
      return or_blank(field_of({other < own ? "previous(self)" : "next(self)"}, *home_,
                               home_->field_of(target.address)));
    }
  }
  if (std::optional<Phrase> linked = moves ? linked_value(target) : std::nullopt)
    return std::move(*linked);
  if (table != nullptr) {
    const size_t line = table->line_of(target.address);
    if (!table->key) needs_->lines.insert(table);
    const std::string key =
        table->key ? table->keys[*table->record_at(line)] : std::to_string(line + 1);
    return field_of({fmt::format("{}[{}]", table->name, key)}, *table,
                    table->field_of(target.address));
  }
  if (book_.holds_formula(target) && !book_.saved(target).blank() &&
      book_.saved(target).type != io::CellType::Text) {
    throw Untranslatable{
        fmt::format("it reads {}, which the rules have no name for", book_.name_of(target))};
  }
  return phrase_of(book_.saved(target));
}

// The record of another table that is as far from each record of this one.
std::optional<Phrase> Translator::linked_value(CellId target) {
  const int64_t offset = static_cast<int64_t>(home_->line_of(target.address)) -
                         static_cast<int64_t>(home_->line_of(cell_.address));
  const MappedTable* table = mapping_.table_with(target);
  if (!is_repeated_ && (offset != 0 || table == nullptr || home_->lines.size() < 3)) return {};
  const size_t field = home_->field_of(target.address);
  if (table == nullptr && book_.saved(target).blank()) {
    // Under a table, the cell is one of a row that it may yet get.
    for (const MappedTable& other : mapping_.tables) {
      const bool is_under = other.sheet == target.sheet && other.fields.contains(field) &&
                            other.lines.front() < other.line_of(target.address);
      if (is_under && &other != home_ &&
          (table == nullptr || other.lines.front() > table->lines.front()))
        table = &other;
    }
  }
  if (table == nullptr || table->transposed != home_->transposed) return {};
  const auto [link, is_new] = complete_links_.try_emplace({home_, table, offset});
  if (is_new) {
    link->second = std::ranges::all_of(home_->lines, [&](size_t line) {
      return table->record_at(line + static_cast<size_t>(offset)).has_value();
    });
  }
  const std::string line = own_line(!home_->transposed, offset).text;
  const std::string other_line = line_in(*table, "r").text;
  std::string row;
  if (table->key) {
    const std::string search =
        fmt::format("argmin(position(r) for r in {} where {} == line)", table->name, other_line);
    row = fmt::format("{}({})",
                      link->second
                          ? declare(table->name + "_at", "line", search)
                          : declare("any_" + table->name + "_at", "line", search + " ?? none"),
                      line);
  } else {
    row = link->second ? fmt::format("{}[{}]", table->name, line)
                       : fmt::format("find({}, {})", table->name, line);
  }
  const Phrase cell = field_of({row}, *table, field);
  return link->second ? cell : or_blank(cell);
}

Phrase Translator::covers(const Strip& cells, const std::string& row) {
  const MappedTable& table = *cells.table;
  const auto bound = [&](size_t line, bool is_moving, std::string_view sign) {
    if (!is_moving)
      return compared(line_in(table, row), sign, number_phrase(static_cast<double>(line + 1)));
    const size_t own = home_->line_of(cell_.address);
    const int64_t offset = static_cast<int64_t>(line) - static_cast<int64_t>(own);
    const int64_t outwards = sign == "<=" ? offset : -offset;
    if (&table != home_ || (outwards != 0 && outwards != -1))
      return compared(line_in(table, row), sign, own_line(!home_->transposed, offset));
    return compared({"position(" + row + ')'}, outwards == 0 ? sign : sign.substr(0, 1),
                    {"position(self)"});
  };
  Phrase inside = bool_phrase(true);
  if (cells.first_moves || cells.first_line > table.lines.front())
    inside = bound(cells.first_line, cells.first_moves, ">=");
  if (cells.last_moves || cells.last_line < table.lines.back())
    inside = infix(inside, "and", bound(cells.last_line, cells.last_moves, "<="));
  return inside;
}

}  // namespace tare::formulas
