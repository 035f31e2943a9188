// Tare for C++20 hosts: `tare.h` with handles that free themselves, exceptions and spans.
// What `tare.h` says of threads, measures and each function holds here too.
#ifndef TARE_HPP
#define TARE_HPP

#include <tare.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// The inner namespace keeps these names apart from the library's own when it is linked.
namespace tare::inline host_v0 {

// A result or a report. Copies and parts share the whole and keep it alive. Asking for a kind that
// it is not throws `std::invalid_argument`, and for a part that is not there `std::out_of_range`.
class Value {
 public:
  explicit Value(std::shared_ptr<const tare_value> handle) : handle_(std::move(handle)) {}
  const tare_value* get() const noexcept { return handle_.get(); }

  tare_kind kind() const noexcept { return tare_value_kind(get()); }
  bool is_missing() const noexcept { return kind() == TARE_MISSING; }
  double number() const {
    expect(kind() == TARE_NUMBER, "a number");
    return tare_value_number(get());
  }
  bool boolean() const {
    expect(kind() == TARE_BOOL, "true or false");
    return tare_value_bool(get()) != 0;
  }
  // Also for dice.
  std::string text() const {
    std::size_t size = 0;
    const char* bytes = tare_value_text(get(), &size);
    expect(bytes != nullptr, "text");
    return {bytes, size};
  }
  std::string measure() const { return copy(tare_value_measure(get())); }
  std::string json() const { return copy(tare_value_json(get())); }
  std::string shown() const { return copy(tare_value_shown(get())); }

  // The items of a list, or the fields of a record.
  std::size_t size() const noexcept { return tare_value_size(get()); }
  std::vector<Value> items() const {
    std::vector<Value> all;
    all.reserve(size());
    while (all.size() < size()) all.push_back((*this)[all.size()]);
    return all;
  }
  Value operator[](std::size_t index) const {
    const tare_value* item = tare_value_item(get(), index);
    if (item == nullptr) throw std::out_of_range("there is no item " + std::to_string(index));
    return Value({handle_, item});
  }
  Value operator[](const std::string& name) const {
    const tare_value* field = tare_value_field(get(), name.c_str());
    if (field == nullptr) throw std::out_of_range("there is no field `" + name + "`");
    return Value({handle_, field});
  }
  std::string field_name(std::size_t index) const {
    const char* name = tare_value_field_name(get(), index);
    if (name == nullptr) throw std::out_of_range("there is no field " + std::to_string(index));
    return name;
  }

 private:
  static std::string copy(const char* text) {
    if (text == nullptr) throw std::bad_alloc();
    return text;
  }
  void expect(bool holds, const char* wanted) const {
    if (!holds) throw std::invalid_argument("`" + shown() + "` is not " + wanted);
  }

  std::shared_ptr<const tare_value> handle_;
};

// `what()` is every diagnostic as the command prints it.
class Error : public std::exception {
 public:
  // Takes over the error.
  explicit Error(tare_error* error) : handle_(error, tare_error_free) {}

  const char* what() const noexcept override { return tare_error_text(handle_.get()); }
  tare_error_kind kind() const noexcept { return tare_error_get_kind(handle_.get()); }
  Value diagnostics() const { return Value({handle_, tare_error_diagnostics(handle_.get())}); }

 private:
  std::shared_ptr<tare_error> handle_;
};

// For calling `tare.h` directly, with a wrapper's `get()`.
inline void throw_if(tare_error* error) {
  if (error != nullptr) throw Error(error);
}

// Answers with `tare_file_refuse` and the like. An exception refuses the file.
using FileCallback = std::function<void(std::string_view path, tare_file_request* request)>;
// Returning false cancels. So does an exception, which the cancelled call then throws.
using ProgressCallback = std::function<bool(std::string_view stage, double fraction)>;

namespace detail {

inline const char* c_text(const std::string& text) {
  if (text.find('\0') != std::string::npos) throw std::invalid_argument("text holds a zero byte");
  return text.c_str();
}

inline std::vector<const char*> c_texts(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(c_text(text));
  return pointers;
}

}  // namespace detail

class Options {
 public:
  Options() {
    tare_options* made = nullptr;
    throw_if(tare_options_new(&made));
    handle_.reset(made);
  }
  tare_options* get() const noexcept { return handle_.get(); }

  Options& engine(tare_engine engine) { return after(tare_options_engine(get(), engine)); }
  Options& threads(int threads) { return after(tare_options_threads(get(), threads)); }
  Options& seed(std::uint64_t seed) { return after(tare_options_seed(get(), seed)); }
  Options& data(const std::string& table, const std::string& path) {
    return after(tare_options_data(get(), detail::c_text(table), detail::c_text(path)));
  }
  // Whatever is made with these options keeps the callback alive.
  Options& files(FileCallback callback) {
    files_ = std::make_shared<FileCallback>(std::move(callback));
    return after(tare_options_files(get(), *files_ ? ask_about_file : nullptr, files_.get()));
  }

 private:
  friend class Model;
  friend class Evaluation;

  static void ask_about_file(void* user, const char* path, tare_file_request* request) noexcept {
    try {
      (*static_cast<FileCallback*>(user))(path, request);
    } catch (const std::exception& failure) {
      tare_file_refuse(request, failure.what());
    } catch (...) {
      tare_file_refuse(request, nullptr);
    }
  }
  Options& after(tare_error* error) {
    throw_if(error);
    return *this;
  }

  std::unique_ptr<tare_options, void (*)(tare_options*)> handle_{nullptr, tare_options_free};
  std::shared_ptr<FileCallback> files_;
};

class Model {
 public:
  static Model load(const std::string& path, const Options& options = {}) {
    tare_model* made = nullptr;
    throw_if(tare_load(detail::c_text(path), options.get(), &made));
    return {made, options.files_};
  }
  static Model compile(const std::string& name, std::string_view source,
                       const Options& options = {}) {
    tare_model* made = nullptr;
    throw_if(
        tare_compile(detail::c_text(name), source.data(), source.size(), options.get(), &made));
    return {made, options.files_};
  }
  const tare_model* get() const noexcept { return handle_.get(); }

  Value outline() const { return Value({handle_, tare_model_outline(get())}); }

 private:
  friend class Evaluation;

  Model(tare_model* handle, std::shared_ptr<const void> callbacks)
      : callbacks_(std::move(callbacks)), handle_(handle, tare_model_free) {}

  std::shared_ptr<const void> callbacks_;
  std::shared_ptr<tare_model> handle_;
};

// Its spans last as long as it or a copy does. Asking for a column as a kind that it is not throws
// `std::invalid_argument`.
class Table {
 public:
  // Takes over the table.
  explicit Table(tare_table* handle) : handle_(handle, tare_table_free) {}
  const tare_table* get() const noexcept { return handle_.get(); }

  std::size_t rows() const noexcept { return tare_table_rows(get()); }
  Value columns() const { return Value({handle_, tare_table_columns(get())}); }
  // Throws `std::out_of_range` if there is none.
  std::size_t index_of(std::string_view column) const {
    const Value all = columns();
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (all[index]["name"].text() == column) return index;
    }
    throw std::out_of_range("there is no column `" + std::string(column) + "`");
  }

  // These are not for a temporary table, whose spans would dangle.
  std::span<const double> numbers(std::string_view column) const& {
    return cells(tare_table_numbers, column, "numbers");
  }
  std::span<const std::uint8_t> bools(std::string_view column) const& {
    return cells(tare_table_bools, column, "true or false");
  }
  std::span<const char* const> texts(std::string_view column) const& {
    return cells(tare_table_texts, column, "text");
  }
  // Empty if no cell is missing.
  std::span<const std::uint8_t> missing(std::string_view column) const& {
    const std::uint8_t* flags = tare_table_missing(get(), index_of(column));
    return {flags, flags != nullptr ? rows() : 0};
  }
  void numbers(std::string_view) const&& = delete;
  void bools(std::string_view) const&& = delete;
  void texts(std::string_view) const&& = delete;
  void missing(std::string_view) const&& = delete;

  Value cell(std::size_t row, std::string_view column) const {
    tare_value* made = nullptr;
    throw_if(tare_table_cell(get(), row, index_of(column), &made));
    return Value({made, tare_value_free});
  }
  void to_arrow(ArrowSchema* schema, ArrowArray* array) const {
    throw_if(tare_table_to_arrow(get(), schema, array));
  }

 private:
  template <class Item>
  std::span<const Item> cells(const Item* (*read)(const tare_table*, std::size_t),
                              std::string_view column, const char* wanted) const {
    const Item* items = read(get(), index_of(column));
    if (items == nullptr)
      throw std::invalid_argument("`" + std::string(column) + "` does not hold " + wanted);
    return {items, rows()};
  }

  std::shared_ptr<tare_table> handle_;
};

// A call gives NaN for a fault, and throws `std::invalid_argument` for a wrong number of arguments.
class Function {
 public:
  const tare_function* get() const noexcept { return handle_.get(); }
  std::size_t arity() const noexcept { return arity_; }

  double call(std::span<const double> arguments) const { return entry_(get(), counted(arguments)); }
  template <std::convertible_to<double>... Numbers>
  double operator()(Numbers... arguments) const {
    return call(std::array<double, sizeof...(Numbers)>{static_cast<double>(arguments)...});
  }
  // Throws the `Error` that says why these arguments give NaN, if they do.
  void throw_if_fault(std::span<const double> arguments) const {
    throw_if(tare_function_fault(get(), counted(arguments)));
  }

 private:
  friend class Evaluation;

  Function(tare_function* handle, std::shared_ptr<const void> callbacks)
      : callbacks_(std::move(callbacks)),
        handle_(handle, tare_function_free),
        entry_(tare_function_get_entry(handle)),
        arity_(tare_function_arity(handle)) {}

  const double* counted(std::span<const double> arguments) const {
    if (arguments.size() != arity_) refuse(arguments.size());
    return arguments.data();
  }
  [[noreturn]] void refuse(std::size_t given) const {
    throw std::invalid_argument("the function's arity is " + std::to_string(arity_) + ", not " +
                                std::to_string(given));
  }

  std::shared_ptr<const void> callbacks_;
  std::shared_ptr<tare_function> handle_;
  tare_function_entry entry_;
  std::size_t arity_;
};

// One of the host's columns, for `Evaluation::bind`. It copies no items.
class Array {
 public:
  // `items` is a span, vector or array of `double`, `float`, `int32_t`, `int64_t`, `bool` or
  // `const char*`. `missing` is empty, or has a 1 for each missing row.
  template <class Items>
    requires std::is_lvalue_reference_v<Items> || std::ranges::borrowed_range<Items>
  Array(std::string name, Items&& items, std::span<const std::uint8_t> missing = {})
      : name_(std::move(name)),
        type_(type_of(std::data(items))),
        items_(std::data(items)),
        rows_(std::size(items)),
        missing_(missing) {}

 private:
  friend class Evaluation;

  static tare_array_type type_of(const double*) { return TARE_ARRAY_DOUBLE; }
  static tare_array_type type_of(const float*) { return TARE_ARRAY_FLOAT; }
  static tare_array_type type_of(const std::int32_t*) { return TARE_ARRAY_INT32; }
  static tare_array_type type_of(const std::int64_t*) { return TARE_ARRAY_INT64; }
  static tare_array_type type_of(const bool*) { return TARE_ARRAY_BOOL; }
  static tare_array_type type_of(const char* const*) { return TARE_ARRAY_TEXT; }

  std::string name_;
  tare_array_type type_;
  const void* items_;
  std::size_t rows_;
  std::span<const std::uint8_t> missing_;
};

// Number `index`, from 0, of `count` parts of a table.
struct Part {
  std::size_t index = 0;
  std::size_t count = 1;
};

class Evaluation {
 public:
  explicit Evaluation(const Model& model, const Options& options = {})
      : callbacks_(
            std::make_shared<Callbacks>(Callbacks{model.callbacks_, options.files_, {}, {}})) {
    tare_evaluation* made = nullptr;
    throw_if(tare_evaluation_new(model.get(), options.get(), &made));
    handle_.reset(made);
  }
  tare_evaluation* get() const noexcept { return handle_.get(); }

  Model model() const {
    tare_model* made = nullptr;
    throw_if(tare_evaluation_model(get(), &made));
    return {made, callbacks_};
  }
  // Whether a file had changed. If it throws, the last good rules still stand.
  bool reload() {
    int changed = 0;
    finish(tare_reload(get(), &changed));
    return changed != 0;
  }
  void on_progress(ProgressCallback callback) {
    finish(tare_on_progress(get(), callback ? report_progress : nullptr, callbacks_.get()));
    callbacks_->progress = std::move(callback);
  }
  void cancel() noexcept { tare_cancel(get()); }

  void set(const std::string& knob, const std::string& value) {
    finish(tare_set(get(), detail::c_text(knob), detail::c_text(value)));
  }
  void set(const std::string& knob, double value) {
    finish(tare_set_number(get(), detail::c_text(knob), value));
  }
  void set(const std::string& knob, std::same_as<bool> auto value) {
    set(knob, std::string(value ? "true" : "false"));
  }
  // Both give the knobs that they set.
  Value change(const std::string& what_if) { return ask(tare_change, detail::c_text(what_if)); }
  Value scenario(const std::string& name) { return ask(tare_scenario, detail::c_text(name)); }
  void unset(const std::string& knob) { finish(tare_unset(get(), detail::c_text(knob))); }
  void unset_all() { finish(tare_unset(get(), nullptr)); }
  Value knob(const std::string& name) { return ask(tare_get, detail::c_text(name)); }

  Value eval(const std::string& formula) { return ask(tare_eval, detail::c_text(formula)); }
  double eval_number(const std::string& formula) {
    double result = 0;
    finish(tare_eval_number(get(), detail::c_text(formula), &result));
    return result;
  }

  // Tare holds `owner` for as long as it uses the items. Without one, keep them until this and the
  // functions fetched from it are gone.
  void bind(const std::string& table, const std::vector<Array>& columns,
            std::shared_ptr<const void> owner = {}) {
    using Owner = std::shared_ptr<const void>;
    const std::size_t rows = columns.empty() ? 0 : columns.front().rows_;
    std::vector<tare_array> arrays;
    for (const Array& column : columns) {
      const bool has_flags = !column.missing_.empty();
      if (column.rows_ != rows || (has_flags && column.missing_.size() != rows))
        throw std::invalid_argument("`" + column.name_ + "` is not as long as the first column");
      arrays.push_back({detail::c_text(column.name_), column.type_, column.items_, 0,
                        has_flags ? column.missing_.data() : nullptr});
    }
    const char* name = detail::c_text(table);
    const auto release = [](void* held) { delete static_cast<Owner*>(held); };
    finish(tare_bind(get(), name, arrays.data(), arrays.size(), rows, release,
                     new Owner(std::move(owner))));
  }
  void bind_arrow(const std::string& table, ArrowSchema* schema, ArrowArray* array) {
    finish(tare_bind_arrow(get(), detail::c_text(table), schema, array));
  }
  void bind_arrow(const std::string& table, ArrowArrayStream* stream) {
    finish(tare_bind_arrow_stream(get(), detail::c_text(table), stream));
  }
  void unbind(const std::string& table) { finish(tare_unbind(get(), detail::c_text(table))); }

  // With no columns named, all of them.
  Table read(const std::string& table, const std::vector<std::string>& columns = {},
             Part part = {}) {
    tare_table* made = nullptr;
    finish(tare_read_part(get(), detail::c_text(table), detail::c_texts(columns).data(),
                          columns.size(), part.index, part.count, &made));
    return Table(made);
  }
  Table sweep(const std::vector<std::string>& vary, const std::vector<std::string>& show = {},
              Part part = {}) {
    tare_table* made = nullptr;
    finish(tare_sweep_part(get(), detail::c_texts(vary).data(), vary.size(),
                           detail::c_texts(show).data(), show.size(), part.index, part.count,
                           &made));
    return Table(made);
  }

  // Any analysis that `analyses` lists. `request` is a JSON object of its options.
  Value analyze(const std::string& name, const std::string& request = "{}") {
    return ask(tare_analyze, detail::c_text(name), detail::c_text(request));
  }
  Value analyses() {
    return ask([](tare_evaluation* /*unused*/, tare_value** out) { return tare_analyses(out); });
  }
  Value check(std::size_t limit = 20) { return ask(tare_check, limit); }
  Value fit() { return ask(tare_fit); }
  Value explain(const std::string& cell) { return ask(tare_explain, detail::c_text(cell)); }
  Value solve(const std::string& equation, const std::string& knob) {
    return ask(tare_solve, detail::c_text(equation), detail::c_text(knob));
  }
  Value tune(const std::vector<std::string>& knobs) {
    return ask(tare_tune, detail::c_texts(knobs).data(), knobs.size());
  }

  Function fetch(const std::string& name) {
    tare_function* made = nullptr;
    finish(tare_fetch(get(), detail::c_text(name), &made));
    return {made, callbacks_};
  }

 private:
  struct Callbacks {
    std::shared_ptr<const void> models_files;
    std::shared_ptr<const void> own_files;
    ProgressCallback progress;
    std::exception_ptr thrown;
  };

  static int report_progress(void* user, const char* stage, double fraction) noexcept {
    auto& callbacks = *static_cast<Callbacks*>(user);
    try {
      return callbacks.progress(stage, fraction) ? 1 : 0;
    } catch (...) {
      callbacks.thrown = std::current_exception();
      return 0;
    }
  }

  void finish(tare_error* error) {
    const std::exception_ptr thrown = callbacks_ ? std::exchange(callbacks_->thrown, {}) : nullptr;
    if (error == nullptr) return;
    if (!thrown) throw Error(error);
    tare_error_free(error);
    std::rethrow_exception(thrown);
  }

  template <class Call, class... Arguments>
  Value ask(Call call, Arguments... arguments) {
    tare_value* made = nullptr;
    finish(call(get(), arguments..., &made));
    return Value({made, tare_value_free});
  }

  std::shared_ptr<Callbacks> callbacks_;
  std::unique_ptr<tare_evaluation, void (*)(tare_evaluation*)> handle_{nullptr,
                                                                       tare_evaluation_free};
};

}  // namespace tare::inline host_v0

#endif
