// A chunk has the items up to the first that ends beyond it. Its task guesses where the chunk
// before will end, reads from there, and waits for its turn. If the guess was wrong, it reads
// again.
#include "runtime/tables/json/json_chunks.h"

#include "runtime/tables/encoding.h"
#include "runtime/tables/json/item_reader.h"
#include "runtime/tables/layout/spelling.h"
#include "runtime/tables/table/turns.h"
#include "runtime/tables/tree/misspelling.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

using namespace tree;

// Each table passes over all of the file, so more tables than these share one tree.
constexpr int kMostTablesInChunks = 4;
constexpr int kMostGuesses = 32;
constexpr size_t kLoadedBytes = size_t{2} << 20;

// What outlives the reading, to name rows and cells by.
struct ChunkPlaces {
  struct Chunk {
    uint64_t first_record = 0;
    uint64_t first_item = 0;
    uint32_t first_line = 1;
    StretchPlaces places;
  };

  std::string file;
  std::string list_path;
  bool has_names = false;
  size_t columns = 0;
  std::vector<Chunk> chunks;

  Place at(uint64_t origin, std::optional<size_t> column) const {
    const Chunk& chunk =
        *std::prev(std::ranges::upper_bound(chunks, origin, {}, &Chunk::first_record));
    const StretchPlaces& in = chunk.places;
    const auto record = static_cast<size_t>(origin - chunk.first_record);
    std::string path = has_names ? "" : std::to_string(chunk.first_item + in.items[record] + 1);
    if (!in.path_end_offsets.empty()) {
      const size_t begin = record == 0 ? 0 : in.path_end_offsets[record - 1];
      path.append(in.path_ends, begin, in.path_end_offsets[record] - begin);
    }
    const uint32_t line = column && !in.cell_lines.empty()
                              ? in.cell_lines[record * columns + *column]
                              : in.lines[record];
    return record_place(file, chunk.first_line + line, step_into(list_path, path));
  }
};

class JsonChunks {
 public:
  JsonChunks(const FileToRead& from, const FileBytes& file, std::string_view text, Syntax syntax,
             size_t chunk_bytes)
      : from_(from), chunk_bytes_(chunk_bytes), list_{text, syntax} {
    *places_ = {.file = file.name(), .columns = from.spec.columns.size()};
  }

  std::unique_ptr<TableBuilder> run() {
    bool is_read = false;
    RowSource source{.decimal = {from_.spec.options.decimal.value_or('.')}};
    source.place = [places = places_](uint64_t record, std::optional<size_t> column) {
      return places->at(record, column);
    };
    source.fill = [&](TableBuilder& table) { is_read = read_file(table); };
    std::unique_ptr<TableBuilder> table = TableBuilder::read(from_.spec, source, from_.filter);
    return is_read && next_.first_record > 0 && fields_are_clear() && !may_close_with_totals()
               ? std::move(table)
               : nullptr;
  }

 private:
  // One thread's working memory.
  struct Worker {
    Batch batch;
    std::optional<ItemReader> reader;
  };

  bool read_file(TableBuilder& table) {
    const std::string path = from_.spec.options.path.value_or("");
    std::vector<std::string_view> steps =
        path.empty() ? std::vector<std::string_view>() : steps_of(path);
    if (std::ranges::count(steps, "") > 0) return false;
    if (const auto star = std::ranges::find(steps, "*"); star != steps.end()) {
      list_.path_in_item = star + 1 == steps.end() ? "" : path.substr(star[1].data() - path.data());
      steps.erase(star, steps.end());
    }
    if (list_.syntax == Syntax::JsonLines) return steps.empty() && read_list(table);
    std::array<std::byte, 64> room{};
    Document outside(list_.syntax, room);
    Builder builder(outside);
    JsonParser parser(builder);
    try {
      parser.start(list_.text, 1);
      parser.begin();
      if (!follow(steps, parser, table)) return false;
      parser.finish();
      return true;
    } catch (const JsonStop&) {
      return false;
    }
  }

  // Passes one value, and reads the list that the steps lead to in it.
  bool follow(std::span<const std::string_view> steps, JsonParser& parser, TableBuilder& table) {
    list_.has_names = parser.take('{');
    if (steps.empty()) {
      if (!list_.has_names && !parser.take('[')) return false;
      list_.start = parser.position() - list_.text.data();
      places_->has_names = list_.has_names;
      next_.first_line = parser.line();
      if (!read_list(table)) return false;
      parser.start(list_.text.substr(end_), next_.first_line);
      return true;
    }
    const size_t depth = ++list_.depth;
    if (!list_.has_names || depth >= size_t{limits::kTreeDepth}) return false;
    const std::string wanted = loose_name(steps.front());
    bool found = false;
    for (bool is_first = true; parser.has_item('}', is_first); is_first = false) {
      const std::string_view name = parser.name();
      if (name.find('.') != std::string_view::npos) return false;
      if (loose_name(name) != wanted) {
        parser.skip_value(depth);
        continue;
      }
      places_->list_path = step_into(places_->list_path, name);
      if (std::exchange(found, true) || !utf8::is_text(name) ||
          !follow(steps.subspan(1), parser, table))
        return false;
    }
    return found;
  }

  bool read_list(TableBuilder& table) {
    end_ = list_.start;
    std::vector<std::unique_ptr<Worker>> workers(from_.workers.size());
    turns_.run(from_.workers, (list_.text.size() - list_.start) / chunk_bytes_ + 1,
               [&](size_t chunk, int worker) {
                 if (!workers[worker])
                   workers[worker] = std::make_unique<Worker>(table.make_batch());
                 read_chunk(chunk, *workers[worker], table);
               });
    return is_closed_;
  }

  std::optional<ItemStretch> read_from(size_t start, size_t limit, size_t horizon,
                                       Worker& worker) const {
    if (!worker.reader) worker.reader.emplace(list_, from_.spec);
    return worker.reader->read(start, limit, std::min(horizon, list_.text.size()), worker.batch);
  }

  // The first place after `offset`, and up to `limit`, that looks like the end of an item.
  std::optional<size_t> likely_end(size_t offset, size_t limit) const {
    constexpr std::string_view kGap = " \t\r\n";
    const std::string_view text = list_.text.substr(0, limit + chunk_bytes_);
    for (size_t at = offset + 1; at <= limit && at < text.size(); ++at) {
      if (list_.syntax == Syntax::JsonLines) {
        if (text[at] == '\n' || text[at] == '\r') return at;
      } else if (text[at - 1] == '}') {
        const size_t comma = text.find_first_not_of(kGap, at);
        if (comma == std::string_view::npos || text[comma] != ',') continue;
        const size_t next = text.find_first_not_of(kGap, comma + 1);
        if (next != std::string_view::npos &&
            (text[next] == (list_.has_names ? '"' : '{') || text[next] == '/'))
          return at;
      }
    }
    return {};
  }

  void read_chunk(size_t chunk, Worker& worker, TableBuilder& table) {
    const size_t begin = list_.start + chunk * chunk_bytes_;
    const size_t limit = begin + chunk_bytes_;
    std::optional<size_t> guess = chunk == 0 ? begin : likely_end(begin, limit);
    std::optional<ItemStretch> stretch;
    for (int tries = 0; guess && tries < kMostGuesses; ++tries) {
      stretch = read_from(*guess, limit, limit + chunk_bytes_, worker);
      // A list that closes so soon lies inside an item.
      if (stretch && (!stretch->closes_list || chunk == 0 || limit >= list_.text.size())) break;
      guess = likely_end(stretch ? stretch->end : *guess, limit);
      stretch.reset();
      worker.reader.reset();
    }
    if (!turns_.wait_for(chunk)) return;
    if (!stretch || guess != end_) {
      if (stretch) worker.reader.reset();
      stretch = read_from(end_, limit, SIZE_MAX, worker);
    }
    if (!stretch) return turns_.stop();
    worker.reader->add_to(census_);
    TableBuilder::Slot slot = add(std::move(*stretch), worker.batch, table);
    if (is_closed_) turns_.stop();
    turns_.pass(chunk);
    table.store(worker.batch, std::move(slot));
  }

  TableBuilder::Slot add(ItemStretch stretch, Batch& batch, TableBuilder& table) {
    end_ = stretch.end;
    is_closed_ = stretch.closes_list;
    last_starts_.insert(last_starts_.end(), stretch.last_starts.begin(), stretch.last_starts.end());
    places_->chunks.push_back(next_);
    places_->chunks.back().places = std::move(stretch.places);
    next_.first_record += batch.origins().rows();
    next_.first_item += stretch.items;
    next_.first_line += stretch.lines;
    const double progress = static_cast<double>(end_ - list_.start) /
                            static_cast<double>(list_.text.size() - list_.start);
    return table.reserve(batch, places_->chunks.back().first_record, is_closed_ ? 1 : progress);
  }

  bool fields_are_clear() {
    for (size_t column = 0; column < from_.spec.columns.size(); ++column) {
      if (!census_.found_columns.contains(column) && !from_.spec.columns[column].fallback)
        return false;
    }
    if (census_.lacked.empty()) return true;
    const std::set<std::string> names(census_.names.begin(), census_.names.end());
    return std::ranges::none_of(names, [&](const std::string& name) {
      const auto could_be = [&](const std::string& step) {
        return !parse_count(step) && could_mean(name, step);
      };
      return !census_.followed.contains(name) && std::ranges::any_of(census_.lacked, could_be);
    });
  }

  bool may_close_with_totals() const {
    ItemReader reader(list_, from_.spec);
    return std::ranges::any_of(
        std::span(last_starts_).last(std::min(last_starts_.size(), kClosingRows)),
        [&](size_t start) { return reader.may_have_totals(start); });
  }

  const FileToRead& from_;
  size_t chunk_bytes_;
  ItemList list_;
  Turns turns_;
  // Only the task whose turn it is may touch the rest.
  size_t end_ = 0;
  bool is_closed_ = false;
  ChunkPlaces::Chunk next_;
  std::shared_ptr<ChunkPlaces> places_ = std::make_shared<ChunkPlaces>();
  FieldCensus census_;
  std::vector<size_t> last_starts_;
};

}  // namespace

std::unique_ptr<TableBuilder> read_json_in_chunks(const FileToRead& from, FileBytes& file,
                                                  Syntax syntax, size_t chunk_bytes) {
  if ((syntax != Syntax::Json && syntax != Syntax::JsonLines) || file.size() <= chunk_bytes ||
      file.size() > PTRDIFF_MAX)
    return nullptr;
  const std::string start = file.text(0, kWordBytes);
  const auto tables = from.open_files.get<int>(file, "", [] { return std::make_shared<int>(); });
  if (encoding_of(start, from.spec.options) != "UTF-8" || ++*tables > kMostTablesInChunks)
    return nullptr;
  decode(file, from.spec);
  const size_t mark = byte_order_mark_of(start).size();
  Buffer<char> text(static_cast<size_t>(file.size()) - mark);
  from.workers.run((text.size() + kLoadedBytes - 1) / kLoadedBytes, [&](size_t piece, int) {
    const std::span<char> rest = text.span().subspan(piece * kLoadedBytes);
    file.read(mark + piece * kLoadedBytes, rest.first(std::min(rest.size(), kLoadedBytes)));
  });
  file.require_unchanged();
  return JsonChunks(from, file, {text.data(), text.size()}, syntax, chunk_bytes).run();
}

}  // namespace tare::io
