// Reads a stretch of the items of one JSON list or record into a batch. Only one item at a time is
// a tree, so it gives up on whatever needs a look at the rest of the file.
#pragma once

#include <set>

#include "runtime/tables/json/json_parser.h"
#include "runtime/tables/table/batch.h"
#include "runtime/tables/tree/fields.h"
#include "runtime/tables/tree/known_fields.h"
#include "runtime/tables/tree/paths.h"

namespace tare::io::tree {

// The list or record that `path:` leads to before any `*`, or all of JSON Lines.
struct ItemList {
  // Of the whole file.
  std::string_view text;
  Syntax syntax = Syntax::Json;
  bool has_names = false;
  // Just after its opening bracket.
  size_t start = 0;
  size_t depth = 0;
  // What follows the `*`. Without one, the items are the records.
  std::optional<std::string> path_in_item;
};

// Where the records of a stretch are. Lines and items count from 0 at its start.
struct StretchPlaces {
  std::vector<uint32_t> items;
  std::vector<uint32_t> lines;
  // For each record, that of each column. Empty if all are on their records' lines.
  std::vector<uint32_t> cell_lines;
  // What each record's path has after its item's position, or from its item's name on. Empty if
  // none has anything.
  std::string path_ends;
  std::vector<size_t> path_end_offsets;
};

struct ItemStretch {
  // Just after its last item, or after the closing bracket.
  size_t end = 0;
  bool closes_list = false;
  uint32_t lines = 0;
  uint32_t items = 0;
  StretchPlaces places;
  // From where its last few items with records are read.
  std::vector<size_t> last_starts;
};

// What the records have shown of their fields, to tell whether one is absent or misspelt.
struct FieldCensus {
  std::set<size_t> found_columns;
  std::set<std::string> lacked;
  std::set<std::string> followed;
  std::vector<std::string> names;
};

class ItemReader {
 public:
  ItemReader(const ItemList& list, const TableSpec& spec);

  // From the end of an item, until one ends after `limit`. It sees no text from `horizon` on.
  // Nothing if it gives up. Unless it started at an item of the list, it must not be used again.
  std::optional<ItemStretch> read(size_t start, size_t limit, size_t horizon, Batch& batch);
  // Whether a record of the one item that follows `start` may be a row of totals.
  bool may_have_totals(size_t start);
  // With what it has seen since the last call.
  void add_to(FieldCensus& census);

 private:
  template <class Visit>
  bool for_each_record(size_t start, size_t limit, size_t horizon, Visit visit);
  std::optional<Node> next_item(size_t horizon);
  std::optional<Node> next_line();
  bool find_records(const Spot& item);
  bool add_record(const Spot& record, const Spot& item, Batch& batch);
  // Gives the line of the field.
  std::optional<uint32_t> walk_to_field(const Spot& record, const BatchCell& into);

  const ItemList& list_;

  const std::vector<std::string> sources_;
  std::vector<std::byte> room_;
  Document document_;
  Builder builder_{document_};
  JsonParser parser_{builder_};
  PathFinder record_finder_;
  PathFinder field_finder_;
  std::vector<FieldColumn> columns_;
  KnownFields known_;
  std::optional<Name> item_name_;
  std::vector<const Spot*> records_;
  ItemStretch stretch_;
  Pile<uint32_t> cell_lines_;
  bool spans_lines_ = false;
  std::vector<bool> found_;
  std::set<std::string_view> lacked_;
  size_t names_added_ = 0;
};

}  // namespace tare::io::tree
