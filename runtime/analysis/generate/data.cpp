// Asks the evaluation for cells and values, in base measures so that no bit is lost.
#include "runtime/analysis/generate/data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/model/build.h"
#include "runtime/analysis/generate/shapes.h"
#include "runtime/session/evaluation.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::generate {
namespace {

constexpr const char* kStage = "values to generate";

ExprPtr plain(const ExprPtr& value) {
  const Type& type = value->type;
  if (type.is(TypeKind::Row)) return build::arithmetic(Op::Position, {value});
  if (type.is(TypeKind::Number))
    return build::convert(value, Type::number().or_missing(type.optional));
  if (!type.is(TypeKind::List)) return value;
  const Clause clause = build::over(value);
  return build::each({&clause, 1}, plain(clause.variable));
}

// The amount that gives this one in base measures: 80 frames, not 79.99999999999999.
double stored_amount(double base, Ratio size) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const double amount = size.from_base(base);
  if (!std::isnormal(amount)) return amount;
  for (const double near : {std::stod(fmt::format("{:.14e}", amount)), amount,
                            std::nextafter(amount, kEndless), std::nextafter(amount, -kEndless)}) {
    if (size.to_base(near) == base) return near;
  }
  return amount;
}

Value in_declared_measure(Value value, const Type& type, bool is_stored) {
  if (!is_scaled(type) || value.is<Missing>()) return value;
  if (const auto* number = std::get_if<double>(&value))
    return is_stored ? stored_amount(*number, type.size) : type.size.from_base(*number);
  for (Value& item : std::get<List>(value))
    item = in_declared_measure(std::move(item), type.item(), is_stored);
  return value;
}

Holding holding_of(const Type& type, const Expr& formula, bool reads_itself) {
  if (belongs_to_sim(type)) return Holding::Absent;
  return reads_itself || needs_tare(formula) ? Holding::Fixed : Holding::Computed;
}

}  // namespace

Data::Data(Evaluation& evaluation)
    : evaluation_(evaluation), model_(evaluation.model()), is_written_(model_.tables.size()) {
  for (const Definition& let : model_.lets)
    lets_.push_back(holding_of(let.type, *let.formula, false));
  for (const Table& table : model_.tables) {
    std::vector<Holding>& holdings = columns_.emplace_back();
    for (const Column& column : table.columns) {
      holdings.push_back(column.formula
                             ? holding_of(column.type, *column.formula, column.cycle >= 0)
                             : Holding::Input);
    }
  }
  for (int index = 0; index < std::ssize(model_.tables); ++index) {
    const Table& table = model_.tables[index];
    const bool rows_need_tare = std::ranges::any_of(table.clauses, [](const Clause& clause) {
      return needs_tare(*clause.source) || needs_tare(*clause.filter);
    });
    bool has_cells = false;
    for (int column = 0; column < std::ssize(table.columns); ++column)
      has_cells = has_cells || (is_field({index, column}) && table.columns[column].clause < 0);
    if (table.origin != Origin::Generated || rows_need_tare || has_cells) write_out(index);
  }
  for (size_t let = 0; let < lets_.size(); ++let) {
    const Type& leaf = leaf_of(model_.lets[let].type);
    if (lets_[let] == Holding::Fixed && leaf.is(TypeKind::Row)) write_out(leaf.table);
  }
}

// Rows that data refers to are data too, so that they are never listed anew.
void Data::write_out(int table) {
  if (is_written_[table]) return;
  is_written_[table] = true;
  for (int column = 0; column < std::ssize(columns_[table]); ++column) {
    const Type& leaf = leaf_of(model_[{table, column}].type);
    if (is_field({table, column}) && leaf.is(TypeKind::Row)) write_out(leaf.table);
  }
}

bool Data::is_field(ColumnId column) const {
  return holding(column) == Holding::Input || holding(column) == Holding::Fixed ||
         model_[column].overridable;
}

Type Data::field_type(ColumnId column) const {
  return holding(column) == Holding::Computed ? model_[column].cell_type() : model_[column].type;
}

int64_t Data::row_count(int table) {
  if (!row_counts_.contains(table)) {
    const Value count = evaluation_.value_of(build::count(build::rows(model_, table)), kStage);
    row_counts_[table] = static_cast<int64_t>(count.as<double>());
  }
  return row_counts_[table];
}

List Data::for_rows(int table, const ExprPtr& formula) {
  cell_count_ += row_count(table);
  if (cell_count_ > limits::kGeneratedCells) {
    throw Error(
        error(fmt::format("with `{}`, the code would hold more than {} cells, which is the limit",
                          model_.tables[table].name, with_commas(limits::kGeneratedCells)))
            .at(model_.tables[table].span)
            .suggest("leave it out with `--only`, and have the game load it from `tare export`"));
  }
  const Clause rows = build::over_rows(model_, table);
  return std::get<List>(value_of(build::each({&rows, 1}, formula)));
}

const List& Data::cells(ColumnId column) {
  if (!cells_.contains(column)) {
    const ExprPtr& self = model_.tables[column.table].self;
    List read = for_rows(column.table, holding(column) == Holding::Computed
                                           ? build::stored_cell(model_, self, column.column)
                                           : build::column(model_, self, column.column));
    cells_[column] = std::move(read);
  }
  return cells_[column];
}

const List& Data::keys(int table) {
  if (keys_.contains(table)) return keys_[table];
  const Table& declared = model_.tables[table];
  List rows(static_cast<size_t>(row_count(table)), List{});
  for (size_t row = 0; row < rows.size(); ++row) {
    List& parts = std::get<List>(rows[row]);
    if (goes_by_position(declared)) {
      parts.emplace_back(static_cast<double>(row + 1));
      continue;
    }
    for (const int key : declared.keys) {
      const Value& cell = cells({table, key})[row];
      const Type& type = declared.columns[key].type;
      const List inner =
          type.is(TypeKind::Row)
              ? keys(type.table)[static_cast<size_t>(cell.as<double>()) - 1].as<List>()
              : List(1, cell);
      parts.insert(parts.end(), inner.begin(), inner.end());
    }
  }
  return keys_[table] = std::move(rows);
}

Value Data::value_of(const ExprPtr& formula) {
  return in_declared_measure(evaluation_.value_of(plain(formula), kStage), formula->type, true);
}

List Data::outcomes(const Clause& turns, const ExprPtr& formula) {
  const ExprPtr value = plain(formula);
  const ExprPtr is_fault = build::faulted(value);
  const ExprPtr outcome = build::record(
      {"is_fault", "value"}, {is_fault, build::choose(is_fault, build::none(value->type), value)});
  List all = std::get<List>(evaluation_.value_of(build::each({&turns, 1}, outcome), kStage));
  for (Value& one : all) {
    const Record fields = one.as<Record>();
    one = fields[0].value.as<bool>()
              ? List{}
              : List(1, in_declared_measure(fields[1].value, formula->type, false));
  }
  return all;
}

}  // namespace tare::generate
