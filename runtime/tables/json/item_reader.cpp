// Parses each item into the same memory, and reads its records as those of a whole tree are read.
#include "runtime/tables/json/item_reader.h"

#include "runtime/tables/layout/totals.h"

namespace tare::io::tree {
namespace {

// A larger item takes more from the heap.
constexpr size_t kItemRoomBytes = size_t{32} << 10;

}  // namespace

ItemReader::ItemReader(const ItemList& list, const TableSpec& spec)
    : list_(list),
      sources_(sources_of(spec)),
      room_(kItemRoomBytes),
      document_(list.syntax, room_),
      record_finder_(document_, spec.options.missing),
      field_finder_(document_, spec.options.missing),
      known_(sources_),
      found_(sources_.size()) {
  for (size_t column = 0; column < sources_.size(); ++column) {
    columns_.push_back({document_, field_finder_, spec.columns[column], sources_[column],
                        spec.options.decimal.value_or('.')});
  }
}

std::optional<Node> ItemReader::next_item(size_t horizon) {
  parser_.start({list_.text.data() + stretch_.end, horizon - stretch_.end}, stretch_.lines);
  std::optional<Node> item;
  if (parser_.has_item(list_.has_names ? '}' : ']', stretch_.end == list_.start)) {
    const Name* name = list_.has_names ? &item_name_.emplace(parser_.name(), "") : nullptr;
    item = parser_.value(list_.depth + 1);
    item->name = name;
  }
  stretch_.closes_list = !item;
  stretch_.end = parser_.position() - list_.text.data();
  stretch_.lines = parser_.line();
  return item;
}

std::optional<Node> ItemReader::next_line() {
  std::string_view rest = list_.text.substr(stretch_.end);
  if (rest.starts_with('\n') || rest.starts_with('\r')) {
    stretch_.lines += rest.starts_with("\r\n") ? 0 : 1;
    rest.remove_prefix(1);
  }
  const std::string_view line = take_json_line(rest);
  stretch_.closes_list = rest.empty();
  stretch_.end = list_.text.size() - rest.size();
  if (line.empty()) return {};
  parser_.start(line, stretch_.lines);
  return parser_.whole();
}

bool ItemReader::find_records(const Spot& item) {
  records_.clear();
  if (item.node->kind == Node::Null && !list_.has_names) return true;
  if (!item.node->is_object() || (list_.has_names && item_name_->first.empty())) return false;
  if (!list_.path_in_item) {
    records_.push_back(&item);
    return true;
  }
  record_finder_.forget_spots();
  record_finder_.forget_values();
  const Reached reached = record_finder_.follow(item, *list_.path_in_item);
  if (reached.rivals || reached.other_shape != nullptr ||
      std::ranges::any_of(reached.spots, may_be_one_or_many))
    return false;
  records_ = record_finder_.records_in(reached.spots);
  return std::ranges::all_of(records_, &Node::is_object, &Spot::node);
}

template <class Visit>
bool ItemReader::for_each_record(size_t start, size_t limit, size_t horizon, Visit visit) {
  stretch_ = {.end = start};
  Node around{.kind = list_.has_names ? Node::Object : Node::Array};
  const Spot top{&around};
  while (stretch_.end <= limit && !stretch_.closes_list) {
    document_.memory.release();
    field_finder_.forget_values();
    const size_t item_start = stretch_.end;
    const std::optional<Node> item =
        list_.syntax == Syntax::JsonLines ? next_line() : next_item(horizon);
    if (!item) continue;
    around.items = {&*item, 1};
    const Spot spot{&*item, &top, true};
    if (!find_records(spot)) return false;
    for (const Spot* record : records_) {
      if (!visit(*record, spot)) return false;
    }
    if (!records_.empty()) stretch_.last_starts.push_back(item_start);
    ++stretch_.items;
  }
  return !record_finder_.has_met_two_spellings() && !field_finder_.has_met_two_spellings();
}

std::optional<uint32_t> ItemReader::walk_to_field(const Spot& record, const BatchCell& into) {
  const std::string& source = sources_[into.column];
  std::string_view rest = source;
  const Spot* start = climb(&record, rest);
  if (start == nullptr || start->above == nullptr) return {};
  const Reached reached = find_field(field_finder_, record, source);
  // Whether these are mistakes, or the path that names them, depends on what is outside the item.
  if (reached.other_shape != nullptr || (start != &record && !reached.empty_items.empty()))
    return {};
  if (!reached.spots.empty()) found_[into.column] = true;
  for (const Miss& miss : reached.misses) lacked_.insert(miss.rest.substr(0, miss.rest.find('.')));
  read_field(columns_[into.column], record, reached, into);
  return spot_to_show(record, reached).node->line;
}

bool ItemReader::add_record(const Spot& record, const Spot& item, Batch& batch) {
  StretchPlaces& places = stretch_.places;
  const size_t row = places.lines.size();
  const uint32_t line = record.node->line;
  batch.add_rows(row, 1);
  places.items.push_back(stretch_.items);
  places.lines.push_back(line);
  if (list_.has_names || &record != &item) {
    // To its spot, an item of a list is always the first.
    places.path_ends.append(record.path(), list_.has_names ? 0 : 1);
    places.path_end_offsets.push_back(places.path_ends.size());
  }
  const bool is_known = known_.search(*record.node);
  for (size_t column = 0; column < columns_.size(); ++column) {
    std::optional<uint32_t> field_line = line;
    if (const Node* field = is_known ? known_.field(column) : nullptr) {
      read_field(columns_[column], *field, {batch, column, row});
      field_line = field->line;
    } else if (is_known && known_.lacks_field(column)) {
      batch.read(column, row, {});
    } else {
      field_line = walk_to_field(record, {batch, column, row});
      if (!field_line) return false;
    }
    cell_lines_.push(*field_line);
    spans_lines_ |= *field_line != line;
  }
  return true;
}

std::optional<ItemStretch> ItemReader::read(size_t start, size_t limit, size_t horizon,
                                            Batch& batch) {
  batch.clear();
  cell_lines_.clear();
  spans_lines_ = false;
  try {
    const auto add = [&](const Spot& record, const Spot& item) {
      return add_record(record, item, batch);
    };
    if (!for_each_record(start, limit, horizon, add)) return {};
  } catch (const JsonStop&) {
    return {};
  }
  if (spans_lines_)
    stretch_.places.cell_lines.assign(cell_lines_.span().begin(), cell_lines_.span().end());
  std::vector<size_t>& starts = stretch_.last_starts;
  if (starts.size() > kClosingRows) starts.erase(starts.begin(), starts.end() - kClosingRows);
  return std::move(stretch_);
}

bool ItemReader::may_have_totals(size_t start) {
  return !for_each_record(start, start, list_.text.size(), [&](const Spot& record, const Spot&) {
    return !may_be_totals(plain_cells(field_finder_, record, sources_));
  });
}

void ItemReader::add_to(FieldCensus& census) {
  for (size_t column = 0; column < found_.size(); ++column) {
    if (found_[column]) census.found_columns.insert(column);
  }
  for (const std::string_view step : lacked_) census.lacked.emplace(step);
  for (const PathFinder* finder : {&record_finder_, &field_finder_}) {
    for (const Name* name : finder->followed()) census.followed.insert(name->first);
  }
  while (names_added_ < document_.names.size())
    census.names.push_back(document_.names[names_added_++].first);
}

}  // namespace tare::io::tree
