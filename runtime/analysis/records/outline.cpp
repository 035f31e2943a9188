// A model keeps no measures or functions once it is checked, so those come from its syntax trees.
#include "runtime/analysis/records/outline.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "compiler/check/library.h"
#include "compiler/model/model.h"
#include "runtime/analysis/records/fields.h"

namespace tare::records {
namespace {

Record named(const std::string& name, const std::string& doc) {
  return {{"name", name}, {"doc", or_missing(doc)}};
}

Record typed(const std::string& name, const std::string& doc, const Type& type) {
  Record record = named(name, doc);
  record.push_back({"type", type.spelling()});
  record.push_back({"measure", or_missing(measure_name(type.format()))});
  return record;
}

void add_knob(Record& record, const KnobOptions& knob, const Format& format) {
  record.push_back({"low", knob.range ? Value(knob.range->low) : Value(), format});
  record.push_back({"high", knob.range ? Value(knob.range->high) : Value(), format});
  record.push_back({"step", or_missing(knob.step), format});
}

Value better_name(Better better) {
  if (better == Better::Neither) return {};
  return std::string(better == Better::Higher ? "higher" : "lower");
}

Record column_record(const Column& column) {
  Record record = typed(column.name, column.doc, column.type);
  record.push_back({"key", column.key});
  record.push_back({"input", column.is_input()});
  if (column.is_param())
    record.insert(record.end(), {{"param", true}, {"fitted", column.is_fitted}});
  add_knob(record, column.knob, column.type.format());
  record.push_back({"better", better_name(column.better)});
  return record;
}

Record table_record(const Table& table) {
  Record record = named(table.name, table.doc);
  record.push_back({"generated", table.origin == Origin::Generated});
  record.push_back({"path", or_missing(table.path)});
  record.push_back({"columns", list_of(table.columns, column_record)});
  return record;
}

Record let_record(const Definition& let) { return typed(let.name, let.doc, let.type); }

Record param_record(const Definition& param) {
  Record record = let_record(param);
  add_knob(record, param.knob, param.type.format());
  record.push_back({"fitted", param.fit >= 0});
  return record;
}

Record declared_check_record(const Check& check) {
  return {{"name", check.name}, {"level", level_name(check.warn)}};
}

Value as_written(const std::optional<syntax::Type>& type) {
  return type ? Value(type->span.one_line()) : Value();
}

Record parameter_record(const syntax::Binding& parameter) {
  return {{"name", parameter.name.text}, {"type", as_written(parameter.type)}};
}

Record function_record(const syntax::Function& function, const std::string& doc) {
  Record record = named(function.name.text, doc);
  record.push_back({"parameters", list_of(function.parameters, parameter_record)});
  record.push_back({"result", as_written(function.result)});
  return record;
}

bool is_library(const syntax::File& file) {
  return std::ranges::any_of(library_files(), [&](const EmbeddedFile& module) {
    return file.source->name() == "std." + module_name(module);
  });
}

}  // namespace

Record outline_record(const Model& model) {
  List tables;
  for (const Table& table : model.tables) {
    if (table.origin != Origin::Unfiltered) tables.emplace_back(table_record(table));
  }
  List measures;
  List functions;
  for (const auto& file : model.files) {
    if (is_library(*file)) continue;
    for (const syntax::Declaration& declaration : file->declarations) {
      if (const auto* measure = std::get_if<syntax::MeasureDecl>(&declaration.what))
        measures.emplace_back(named(measure->name.text, declaration.doc));
      if (const auto* function = std::get_if<syntax::Function>(&declaration.what))
        functions.emplace_back(function_record(*function, declaration.doc));
    }
  }
  return {{"tables", std::move(tables)},
          {"params", list_of(model.params, param_record)},
          {"lets", list_of(model.lets, let_record)},
          {"measures", std::move(measures)},
          {"functions", std::move(functions)},
          {"checks", list_of(model.checks, declared_check_record)},
          {"scenarios",
           list_of(model.scenarios, [](const Scenario& one) { return named(one.name, one.doc); })}};
}

}  // namespace tare::records
