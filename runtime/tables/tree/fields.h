// Finds the field that a column reads in a record, and reads it as a cell.
#pragma once

#include "runtime/tables/table/batch.h"
#include "runtime/tables/tree/paths.h"

namespace tare::io::tree {

// The path from a record to the column's field.
std::string source_of(const ColumnSpec& column);
std::vector<std::string> sources_of(const TableSpec& spec);

// Takes each `$parent.` off `path`; null if there are not that many around the record.
const Spot* climb(const Spot* record, std::string_view& path);

// The finder forgets its earlier spots. For `$key`, the spot is that of the record whose name is
// meant.
Reached find_field(PathFinder& finder, const Spot& record, std::string_view path);

// What a message about the field points to.
const Spot& spot_to_show(const Spot& record, const Reached& reached);
// "units.json:14, record units.3"
Place record_place(const std::string& file, uint64_t line, const std::string& path);
// For the search for totals: a cell for each column, and then the texts that may be the record's
// label.
std::vector<Cell> plain_cells(PathFinder& finder, const Spot& record,
                              std::span<const std::string> sources);

// Whether the path took a field of each of many items.
bool gathers(std::string_view source, const Reached& reached);

// The items of a list, or the elements of one name that are all that an element holds. Nothing for
// any other value.
std::optional<std::vector<const Node*>> list_items(const Node& value);

struct FieldColumn {
  const Document& document;
  const PathFinder& finder;
  const ColumnSpec& declared;
  const std::string& source;
  char mark;
};

struct BatchCell {
  Batch& batch;
  size_t column;
  size_t row;
};

void read_field(const FieldColumn& column, const Spot& record, const Reached& reached,
                const BatchCell& into);
// The same for the one value that a path of plain names has led to.
void read_field(const FieldColumn& column, const Node& value, const BatchCell& into);

}  // namespace tare::io::tree
