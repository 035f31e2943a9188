// What the lowering of every formula of one model shares.
#pragma once

#include <functional>
#include <map>

#include "compiler/lower/column_store.h"
#include "compiler/lower/lone_cells.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

struct PlanOptions {
  bool rewrites = true;
  // What holds for a float that the runtime supplies, for as long as the plan is used.
  std::function<Bounds(const Input&)> bounds = [](const Input&) { return Bounds::defined(); };
};

struct Translation {
  Translation(const Model& checked, PlanOptions chosen)
      : model(checked), options(std::move(chosen)) {}
  Translation(const Translation&) = delete;

  // For the names of stages.
  std::string name_of(ColumnId id) const {
    return model.tables[id.table].name + "." + model[id].name;
  }

  const Model& model;
  PlanOptions options;
  Graph graph;
  std::map<int64_t, Scalars> lets;
  ColumnStore columns{*this};
  LoneCells lone_cells;
  // For a grid with a `where`, the list of the rows that pass it.
  std::map<int, Collected> kept_rows;
};

}  // namespace tare::plan
