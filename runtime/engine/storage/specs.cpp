// Turns declared types and options into the way that cells are read.
#include "runtime/engine/storage/specs.h"

#include "compiler/model/presentation.h"

namespace tare {
namespace {

CellKind cell_kind(const Type& type) {
  switch (type.kind) {
    case TypeKind::Number:
      if (type.flavor == Flavor::Int) return CellKind::Int;
      return type.flavor == Flavor::Percent ? CellKind::Percent : CellKind::Number;
    case TypeKind::Bool:
      return CellKind::Bool;
    case TypeKind::Choice:
      return CellKind::Choice;
    case TypeKind::Dice:
      return CellKind::Dice;
    default:
      return CellKind::Text;
  }
}

ColumnSpec spec_of(const Model& model, std::string name, Span span, const Type& type,
                   const KnobOptions& knob) {
  const Type& item = type.is(TypeKind::List) ? type.item() : type;
  const Type cell = item.is(TypeKind::Row) ? key_cell_type(model, item.table) : item;
  return {.name = std::move(name),
          .declared = span,
          .kind = cell_kind(cell),
          .list = type.is(TypeKind::List),
          .optional = type.optional,
          .optional_items = type.is(TypeKind::List) && item.optional,
          .reference = item.is(TypeKind::Row),
          .choices = cell.is(TypeKind::Choice) ? *cell.names : std::vector<std::string>(),
          .measure = cell.format().measure,
          .range = knob.range,
          .size = cell.is(TypeKind::Number) ? cell.size : Ratio{}};
}

}  // namespace

Type key_cell_type(const Model& model, int table) {
  const std::vector<ExprPtr> parts = build::key_parts(model, model.tables[table].self);
  return parts.size() == 1 ? parts.front()->type.never_missing() : Type::text();
}

ColumnSpec spec_of(const Model& model, const Definition& param) {
  return spec_of(model, param.name, param.span, param.type, param.knob);
}

ColumnSpec spec_of(const Model& model, const Column& column) {
  ColumnSpec spec = spec_of(model, column.name, column.span, column.cell_type(), column.knob);
  spec.overridable = column.overridable;
  spec.header = column.header;
  spec.position = column.position;
  spec.key = column.key;
  spec.filters = column.filters;
  spec.scale = column.scale;
  spec.fallback = column.fallback;
  return spec;
}

TableSpec spec_of(const Model& model, const Table& table) {
  TableSpec spec{.name = table.name,
                 .declared = table.path_span ? table.path_span : table.span,
                 .options = table.options};
  for (const Column& column : table.columns) {
    if (column.has_cells()) spec.columns.push_back(spec_of(model, column));
  }
  return spec;
}

}  // namespace tare
