// Follows formulas through every `let` and computed column. What it does not know is tangled.
#include "runtime/analysis/search/best/additive.h"

#include <algorithm>

#include "compiler/model/build.h"

namespace tare::search {
namespace {

const ExprPtr& behind_names(const ExprPtr& formula) {
  return formula->op == Op::Named || formula->op == Op::Convert
             ? behind_names(formula->operands.front())
             : formula;
}

}  // namespace

Shapes::Shapes(const Model& model, const Panel& panel, std::set<int> followers)
    : model_(model), panel_(panel), followers_(std::move(followers)) {
  for (const Setting& setting : panel.settings) {
    const Knob& knob = setting.dial.knob;
    varied_.insert(knob.param >= 0 ? ColumnId{-1, knob.param} : knob.cell.column);
  }
}

Shapes::Shape Shapes::sum_of(const Shape& one, const Shape& other) {
  if (one.kind == Kind::Fixed) return other;
  if (other.kind == Kind::Fixed) return one;
  if (one.kind == other.kind && one.column == other.column && one.path == other.path) return one;
  return {std::max({one.kind, other.kind, Kind::Additive})};
}

Shapes::Shape Shapes::function_of(const Shape& one, const Shape& other) {
  const Shape both = sum_of(one, other);
  return both.kind == Kind::Additive ? Shape{Kind::Tangled} : both;
}

const Shapes::Shape& Shapes::shape_of(const ExprPtr& formula) {
  if (const auto known = known_.find(formula); known != known_.end()) return known->second;
  Shape shape = work_out(formula);
  // A part that a dial can make missing would take the rest of its sum with it.
  const bool may_vanish = formula->type.optional && (formula->op == Op::If || formula->lenient);
  if (may_vanish && shape.kind != Kind::Fixed) shape = {Kind::Tangled};
  return known_[formula] = std::move(shape);
}

Shapes::Shape Shapes::work_out(const ExprPtr& formula) {
  const Expr& expr = *formula;
  if (expr.table >= 0 && !has_fixed_rows(expr.table)) return {Kind::Tangled};
  const auto part = [&](size_t operand) { return shape_of(expr.operands[operand]); };
  const auto joined = [&](const auto& join) {
    Shape all;
    for (const ExprPtr& operand : expr.operands) all = join(all, shape_of(operand));
    return all;
  };
  const auto index = static_cast<int>(expr.index);
  switch (expr.op) {
    case Op::Param:
      if (followers_.contains(index)) return {Kind::Tangled};
      return varied_.contains({-1, index}) ? Shape{Kind::OneDial, {-1, index}} : Shape{};
    case Op::Let:
      return shape_of(model_.lets[index].formula);
    case Op::Column:
    case Op::SourceCell:
      return of_cell(formula);
    case Op::Named:
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
    case Op::MakeRecord:
      return joined(sum_of);
    case Op::Convert:
      if (expr.type.kind == expr[0].type.kind) return part(0);
      break;
    case Op::Multiply:
      if (part(0).kind == Kind::Fixed) return part(1);
      [[fallthrough]];
    case Op::Divide:
      if (part(1).kind == Kind::Fixed) return part(0);
      break;
    case Op::If:
      if (part(0).kind == Kind::Fixed) return joined(sum_of);
      break;
    case Op::Sum:
    case Op::Count:
    case Op::Mean:
      return of_total(expr.operands[0], expr.op == Op::Mean);
    default:
      break;
  }
  // Where variables are bound, one path stands for many rows.
  const bool binds =
      expr.binds_variable() || expr.is_sim() || family_of(expr.op) == Family::Statement;
  const Shape shape = joined(function_of);
  return binds && shape.kind != Kind::Fixed ? Shape{Kind::Tangled} : shape;
}

Shapes::Shape Shapes::of_cell(const ExprPtr& cell) {
  const ColumnId id{cell->table, static_cast<int>(cell->index)};
  const Column& column = model_[id];
  const ExprPtr& row = behind_names(cell->operands.front());
  if (!is_fixed(row)) return {Kind::Tangled};
  if (column.cycle >= 0) return {reads_dial(cell) ? Kind::Tangled : Kind::Fixed};
  if (column.is_param()) {
    if (reads_dial(column.formula)) return {Kind::Tangled};
  } else if (cell->op == Op::Column && column.formula) {
    Shape shape = shape_of(column.formula);
    if (shape.path == std::vector{model_.tables[id.table].self.get()}) {
      shape.path = {row.get()};
    } else if (!shape.path.empty()) {
      shape.path.push_back(row.get());
    }
    return shape;
  }
  if (cell->op == Op::Column) {
    for (const ExprPtr& unit_cell : column.unit_cells) {
      if (panel_.replaced().contains(unit_cell.get())) continue;
      if (reads_dial(unit_cell)) return {Kind::Tangled};
    }
  }
  return varied_.contains(id) ? Shape{Kind::OneDial, id, {row.get()}} : Shape{};
}

Shapes::Shape Shapes::of_total(const ExprPtr& list, bool divides) {
  if (is_fixed(list)) return {};
  const Expr& expr = *behind_names(list);
  if (expr.op == Op::Let) return of_total(model_.lets[expr.index].formula, divides);
  Shape item;
  if (expr.op == Op::MakeList) {
    for (const ExprPtr& operand : expr.operands) item = sum_of(item, shape_of(operand));
    return item;
  }
  if (!expr.binds_variable() || expr.type.runs != Runs::None || !is_fixed(expr.operands[1]))
    return {Kind::Tangled};
  item = expr.op == Op::Each ? shape_of(expr.operands[3]) : of_total(expr.operands[3], divides);
  if (!is_fixed(expr.operands[2]))
    item = divides ? Shape{Kind::Tangled} : function_of(item, shape_of(expr.operands[2]));
  return {item.kind == Kind::Tangled ? Kind::Tangled : Kind::Additive};
}

bool Shapes::reads_dial(const ExprPtr& formula) const {
  const Reads reads = reads_of(model_, formula, panel_.replaced());
  return panel_.is_read_by(reads) ||
         std::ranges::any_of(followers_, [&](int param) { return reads.params.contains(param); });
}

bool Shapes::has_fixed_rows(int table) {
  if (!fixed_rows_.contains(table)) fixed_rows_[table] = !reads_dial(build::rows(model_, table));
  return fixed_rows_[table];
}

}  // namespace tare::search
