// Binds a table to a host's plain arrays or Arrow data.
#include <fmt/format.h>

#include <memory>
#include <span>
#include <utility>

#include "runtime/embed/c/guard.h"
#include "runtime/session/evaluation.h"
#include "runtime/tables/host/from_arrow.h"

namespace tare::capi {
namespace {

using io::ArrayLayout;

// Calls the host's `release` when it ends, whichever way that is.
class Loan {
 public:
  Loan(void (*release)(void*), void* user) : release_(release), user_(user) {}
  Loan(Loan&& other) noexcept : Loan(std::exchange(other.release_, nullptr), other.user_) {}
  Loan& operator=(Loan&&) = delete;
  ~Loan() {
    if (release_ != nullptr) on_callers_stack([this] { release_(user_); });
  }

 private:
  void (*release_)(void*);
  void* user_;
};

std::pair<ArrayLayout, size_t> layout_and_width(const tare_array& column) {
  switch (column.type) {
    case TARE_ARRAY_DOUBLE:
      return {ArrayLayout::Double, sizeof(double)};
    case TARE_ARRAY_FLOAT:
      return {ArrayLayout::Float, sizeof(float)};
    case TARE_ARRAY_INT32:
      return {ArrayLayout::Int32, sizeof(int32_t)};
    case TARE_ARRAY_INT64:
      return {ArrayLayout::Int64, sizeof(int64_t)};
    case TARE_ARRAY_BOOL:
      return {ArrayLayout::BoolBytes, sizeof(uint8_t)};
    case TARE_ARRAY_TEXT:
      return {ArrayLayout::TextPointers, sizeof(const char*)};
  }
  throw UsageError(
      fmt::format("the `type` of the column `{}` is no `tare_array_type`", column.name));
}

std::shared_ptr<const HostTable> table_of(std::span<const tare_array> columns, size_t rows,
                                          Loan loan) {
  auto table = std::make_shared<HostTable>();
  table->owner = std::make_shared<const Loan>(std::move(loan));
  HostTable::Chunk& chunk = table->chunks.emplace_back();
  chunk.rows = rows;
  for (const tare_array& column : columns) {
    require_text(column.name, "name");
    if (rows > 0) require(column.items, "items");
    const auto [layout, width] = layout_and_width(column);
    table->columns.push_back({column.name});
    chunk.arrays.push_back(
        {.layout = layout,
         .size = rows,
         .gaps = {.missing_bytes = column.missing},
         .items = column.items,
         .stride = static_cast<ptrdiff_t>(column.stride == 0 ? width : column.stride)});
  }
  return table;
}

template <class MakeRows>
tare_error* bind_rows(tare_evaluation* handle, const char* table, const MakeRows& make_rows) {
  return guard(handle, [&](Evaluation& evaluation) {
    const std::string_view name = require_text(table, "table");
    try {
      evaluation.bind(name, make_rows());
      handle->live.note_host_change();
    } catch (const io::MalformedArray& fault) {
      throw UsageError(fault.what());
    }
  });
}

}  // namespace
}  // namespace tare::capi

using namespace tare;
using namespace tare::capi;

tare_error* tare_bind(tare_evaluation* evaluation, const char* table, const tare_array* columns,
                      size_t column_count, size_t rows, void (*release)(void* user), void* user) {
  Loan loan(release, user);
  return bind_rows(evaluation, table, [&] {
    if (column_count > 0) require(columns, "columns");
    return table_of({columns, column_count}, rows, std::move(loan));
  });
}

tare_error* tare_bind_arrow(tare_evaluation* evaluation, const char* table, ArrowSchema* schema,
                            ArrowArray* array) {
  io::ArrowOwner own_schema(schema);
  io::ArrowOwner own_array(array);
  return bind_rows(evaluation, table, [&] {
    require(schema, "schema");
    require(array, "array");
    return io::table_from_arrow(std::move(own_schema), std::move(own_array));
  });
}

tare_error* tare_bind_arrow_stream(tare_evaluation* evaluation, const char* table,
                                   ArrowArrayStream* stream) {
  io::ArrowOwner own_stream(stream);
  return bind_rows(evaluation, table, [&] {
    require(stream, "stream");
    return io::table_from_arrow(std::move(own_stream));
  });
}

tare_error* tare_unbind(tare_evaluation* evaluation, const char* table) {
  return bind_rows(evaluation, table, [] { return nullptr; });
}
