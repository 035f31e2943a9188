// Grows the columns, copies batches into them, and runs the steps that need the whole table.
#include "runtime/tables/table/table_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <type_traits>

#include "runtime/tables/table/keep_rows.h"
#include "runtime/tables/table/repeated_keys.h"
#include "runtime/tables/table/report.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// Room that is never written costs no memory, while running out of it costs a copy.
constexpr double kSpareRoom = 1.5;
// Bounds the guess where a file starts with rows that are unlike the rest.
constexpr double kMostRoomAtOnce = 1 << 27;
size_t& count_of(TableBuilder::Extent& extent, Per per) { return extent[static_cast<size_t>(per)]; }

size_t room_for(size_t needed, double progress) {
  if (progress >= 1) return needed;
  const auto now = static_cast<double>(needed);
  return static_cast<size_t>(kSpareRoom * std::min(now / progress, std::max(now, kMostRoomAtOnce)));
}

template <class Column>
void copy_column(const ColumnSpec& spec, const Column& from, ColumnData& into,
                 TableBuilder::Extent start) {
  const auto copy = [&]<class T>(Per per, const auto& values, Buffer<T>& buffer) {
    T* to = buffer.data() + count_of(start, per);
    if constexpr (std::is_same_v<T, uint64_t>) {
      const size_t before = count_of(start, per == Per::Row ? Per::Item : Per::Byte);
      std::ranges::transform(values.span(), to, [before](uint64_t end) { return before + end; });
    } else if constexpr (std::is_same_v<T, uint32_t>) {
      const auto before = static_cast<uint32_t>(count_of(start, Per::StoredText));
      std::ranges::transform(values.span(), to, [before](uint32_t pick) { return before + pick; });
    } else {
      std::copy_n(values.span().data(), values.size(), to);
    }
  };
  for_each_array(spec, copy, from, into);
}

}  // namespace

void require_room_for(size_t count, const TableSpec& spec, std::string_view noun) {
  if (count <= static_cast<size_t>(limits::kStoredItems)) return;
  throw Error(
      error(fmt::format("`{}` has more than {}", spec.name, counted(limits::kStoredItems, noun)))
          .at(spec.declared));
}

std::unique_ptr<TableBuilder> TableBuilder::read(const TableSpec& spec, const RowSource& source,
                                                 const RowFilter& filter) {
  auto table = std::make_unique<TableBuilder>(spec, source, filter);
  source.fill(*table);
  if (source.decimal.standing == DecimalMark::Guessed) {
    const DecimalBallot all_rows(source.decimal.mark, source.point_if_unsure, table->evidence_);
    DecimalMark mark = all_rows.winner();
    if (const auto kept =
            filter && all_rows.is_open() ? table->evidence_of_kept_rows() : std::nullopt) {
      mark =
          DecimalBallot(source.decimal.mark, source.point_if_unsure, *kept).winner_within(all_rows);
    }
    if (!all_rows.guess_stands_for(mark)) {
      table.reset();
      RowSource corrected = source;
      corrected.decimal = mark;
      return read(spec, corrected, filter);
    }
  }
  table->note_totals();
  table->source_.place = [unmarked = source.place, mark = source.decimal.mark](
                             uint64_t origin, std::optional<size_t> column) {
    Place place = unmarked(origin, column);
    place.site = {.origin = origin, .mark = mark};
    return place;
  };
  return table;
}

void TableBuilder::name_file(const std::string& path) {
  source_.place = [unnamed = std::move(source_.place), path](uint64_t origin,
                                                             std::optional<size_t> column) {
    Place place = unnamed(origin, column);
    place.site.file = path;
    return place;
  };
}

std::optional<Buffer<uint8_t>> TableBuilder::rows_kept() {
  fit_columns();
  try {
    return apply_filter();
  } catch (const Error&) {
    return {};
  }
}

std::optional<std::vector<DecimalEvidence>> TableBuilder::evidence_of_kept_rows() const {
  TableBuilder again(spec_, source_, filter_);
  again.notes_signs_ = true;
  source_.fill(again);
  const std::optional<Buffer<uint8_t>> keep = again.rows_kept();
  if (!keep) return {};
  std::vector<DecimalEvidence> columns(spec_.columns.size());
  for (const Batch::Sign& sign : again.signs_) {
    if ((*keep)[sign.row] != 0) columns[sign.column].add(sign.evidence);
  }
  return columns;
}

// The designer is told of those that the table's `where` would not have left out anyway.
void TableBuilder::note_totals() {
  std::vector<const TotalsRow*> rows;
  for (const TotalsRow& row : source_.totals) rows.push_back(&row);
  if (filter_ && !rows.empty()) {
    TableBuilder aside(spec_, source_, filter_);
    Batch batch = aside.make_batch();
    for (size_t row = 0; row < rows.size(); ++row) {
      batch.add_rows(rows[row]->origin, 1);
      for (size_t column = 0; const std::optional<size_t>& at : source_.positions) {
        const std::vector<Cell>& cells = rows[row]->cells;
        batch.read(column++, row, at && *at < cells.size() ? cells[*at] : Cell{});
      }
    }
    aside.add_only_batch(batch);
    const bool readable = std::ranges::all_of(aside.mistakes_.listed, &Mistake::excusable);
    if (const auto keep = readable ? aside.rows_kept() : std::nullopt) {
      std::erase_if(
          rows, [&](const TotalsRow* row) { return (*keep)[row - source_.totals.data()] == 0; });
    }
  }
  if (rows.empty()) return;
  if (const auto doubtful = std::ranges::find_if(rows, &TotalsRow::is_in_doubt);
      doubtful != rows.end()) {
    throw Error(located(doubtful_totals(spec_, label_of((*doubtful)->cells)),
                        source_.place((*doubtful)->origin, {})));
  }
  data_.notes.push_back(located(totals_note(spec_, label_of(rows.front()->cells), rows.size()),
                                source_.place(rows.front()->origin, {})));
}

TableBuilder::TableBuilder(const TableSpec& spec, RowSource source, const RowFilter& filter)
    : spec_(spec),
      source_(std::move(source)),
      filter_(filter),
      extents_(spec.columns.size()),
      evidence_(spec.columns.size()) {
  data_.columns.resize(spec.columns.size());
  for (size_t column = 0; column < extents_.size(); ++column) make_room(column, 1);
  data_.place_of = [origins = origins_, place = source_.place](size_t row) {
    return place((*origins)[row], std::nullopt).name;
  };
  if (!source_.is_workbook) return;
  data_.has_formulas = source_.has_formulas;
  data_.cell_of = [origins = origins_, place = source_.place](size_t row, size_t column) {
    return place((*origins)[row], column).cell;
  };
}

void TableBuilder::add_rows(Mistakes& mistakes, const Origins& origins, uint64_t first_origin) {
  take_mistakes(mistakes, first_origin);
  origins.for_each_run(
      [&](uint64_t origin, size_t count) { origins_->add(first_origin + origin, count); });
  data_.rows = origins_->rows();
  require_room_for(data_.rows, spec_);
}

void TableBuilder::take_whole(size_t column, ColumnData data) {
  data_.columns[column] = std::move(data);
  whole_columns_.insert(column);
}

TableBuilder::Slot TableBuilder::reserve(Batch& batch, uint64_t first_origin, double progress) {
  for (Batch::Sign sign : batch.signs()) {
    sign.row += data_.rows;
    signs_.push_back(sign);
  }
  add_rows(batch.mistakes(), batch.origins(), first_origin);
  Slot slot{.starts = extents_};
  for (size_t column = 0; column < extents_.size(); ++column) {
    const ColumnReader& reader = batch.column(column);
    evidence_[column].add(reader.evidence);
    count_of(extents_[column], Per::Row) = data_.rows;
    count_of(extents_[column], Per::Item) +=
        whole_columns_.contains(column) ? batch.origins().rows() : reader.items.item_count();
    count_of(extents_[column], Per::StoredText) += reader.items.texts.ends.size();
    count_of(extents_[column], Per::Byte) += reader.items.texts.bytes.size();
    make_room(column, progress);
  }
  slot.lock = std::shared_lock(growing_);
  return slot;
}

void TableBuilder::take_mistakes(Mistakes& more, uint64_t first_origin) {
  std::ranges::stable_sort(more.listed, {}, &Mistake::origin);
  for (Mistake& mistake : more.listed) {
    const bool settles_it = reported_once(mistake.flaw) && !mistake.excusable;
    if (settles_it && !met_once_.insert(mistake.flaw).second) continue;
    if (!mistakes_.has_room(mistake.flaw, mistake.excusable, firm_mistakes_)) continue;
    mistake.origin += first_origin;
    mistake.row += data_.rows;
    mistake.mark = mistake.mark.value_or(source_.decimal);
    mistakes_.listed.push_back(std::move(mistake));
  }
  for (const size_t row : more.keyless_rows) mistakes_.keyless_rows.push_back(data_.rows + row);
  mistakes_.unlisted += more.unlisted;
}

void TableBuilder::make_room(size_t column, double progress) {
  if (whole_columns_.contains(column)) return;
  const auto grow = [&]<class T>(Per per, Buffer<T>& buffer) {
    const size_t needed = count_of(extents_[column], per);
    if (per == Per::StoredText) require_room_for(needed, spec_, "text");
    if (buffer.allocated() && needed <= buffer.size()) return;
    const std::unique_lock lock(growing_);
    Buffer<T> larger(room_for(needed, progress));
    std::copy_n(buffer.data(), buffer.size(), larger.data());
    buffer = std::move(larger);
  };
  for_each_array(spec_.columns[column], grow, data_.columns[column]);
}

void TableBuilder::store(const Batch& batch, Slot slot) {
  for (size_t column = 0; column < slot.starts.size(); ++column) {
    copy_column(spec_.columns[column], batch.column(column).items, data_.columns[column],
                slot.starts[column]);
  }
}

void TableBuilder::append(TableBuilder& part, uint64_t first_origin, double progress) {
  part.fit_columns();
  std::ranges::move(part.data_.notes, std::back_inserter(data_.notes));
  add_rows(part.mistakes_, *part.origins_, first_origin);
  for (size_t column = 0; column < extents_.size(); ++column) {
    const Extent start = extents_[column];
    std::ranges::transform(start, part.extents_[column], extents_[column].begin(), std::plus{});
    make_room(column, progress);
    copy_column(spec_.columns[column], part.data_.columns[column], data_.columns[column], start);
  }
}

std::unique_ptr<TableBuilder> TableBuilder::join(const TableSpec& spec,
                                                 std::vector<std::unique_ptr<TableBuilder>> parts,
                                                 uint64_t origins_in_part) {
  if (parts.size() == 1) return std::move(parts.front());
  RowSource source{.no_records = parts.front()->source_.no_records};
  std::vector<PlaceNamer> places;
  size_t rows = 0;
  for (const auto& part : parts) {
    const RowSource& file = part->source_;
    places.push_back(file.place);
    source.is_workbook |= file.is_workbook;
    source.has_formulas |= file.has_formulas;
    if (!file.no_records) source.no_records.reset();
    if (part->data_.rows == 0) continue;
    if (rows == 0) source.absent_columns = file.absent_columns;
    std::erase_if(source.absent_columns,
                  [&](const auto& absent) { return !file.absent_columns.contains(absent.first); });
    rows += part->data_.rows;
  }
  source.place = [places = std::move(places), origins_in_part](uint64_t origin,
                                                               std::optional<size_t> column) {
    return places[origin / origins_in_part](origin % origins_in_part, column);
  };
  auto table = std::make_unique<TableBuilder>(spec, std::move(source), parts.front()->filter_);
  for (size_t part = 0; part < parts.size(); ++part) {
    const size_t rows_then = table->data_.rows + parts[part]->data_.rows;
    table->append(*parts[part], part * origins_in_part,
                  static_cast<double>(rows_then + 1) / static_cast<double>(rows + 1));
    parts[part].reset();
  }
  return table;
}

Buffer<uint8_t> TableBuilder::apply_filter() {
  const auto is_firm = [](const Mistake& mistake) { return !mistake.excusable; };
  Buffer<uint8_t> keep(data_.rows);
  // With unlisted mistakes it is not known which rows the `where` can be trusted on.
  try {
    if (mistakes_.unlisted == 0) keep = filter_(data_);
  } catch (const Error&) {
    // The bad cells may be what the `where` stumbled on.
    if (std::ranges::none_of(mistakes_.listed, is_firm)) throw;
  }
  for (const Mistake& mistake : mistakes_.listed) {
    if (is_firm(mistake) && mistake.column) keep[mistake.row] = 0;
  }
  std::erase_if(mistakes_.listed, [&](const Mistake& mistake) {
    return mistake.excusable && keep[mistake.row] == 0;
  });
  return keep;
}

void TableBuilder::fit_columns() {
  for (size_t column = 0; column < extents_.size(); ++column) {
    const auto fit = [&](Per per, auto& buffer) { buffer.shrink(count_of(extents_[column], per)); };
    for_each_array(spec_.columns[column], fit, data_.columns[column]);
  }
}

void TableBuilder::require_declared_parts() const {
  if (source_.no_records) throw Error(*source_.no_records);
  Diagnostics problems;
  for (const auto& [column, problem] : source_.absent_columns) {
    // One cause, such as a missing `path:`, may explain them all.
    if (problems.empty() || problems.back().message != problem.message) problems.push_back(problem);
  }
  if (!problems.empty()) throw Error(std::move(problems));
}

TableData TableBuilder::finish(Workers& workers) {
  require_declared_parts();
  fit_columns();
  Buffer<uint8_t> keep;
  if (filter_) {
    keep = apply_filter();
  } else if (!mistakes_.keyless_rows.empty()) {
    keep = Buffer<uint8_t>(data_.rows);
    std::ranges::fill(keep.span(), 1);
  }
  for (const size_t row : mistakes_.keyless_rows) keep[row] = 0;

  const RepeatedKeys repeats = find_repeated_keys(spec_, data_, keep.span(), workers);
  if (!mistakes_.listed.empty() || repeats.count > 0) {
    throw Error(report(spec_, source_, data_, *origins_, mistakes_, repeats));
  }
  if (filter_) keep_rows(spec_, keep.span(), data_, *origins_);
  data_.site_of = [origins = origins_, place = source_.place](size_t row, size_t column) {
    return place((*origins)[row], column);
  };
  return std::move(data_);
}

}  // namespace tare::io
