/* Tare for host programs: compile rule files, give them data, turn knobs and read the results.
 *
 * Errors.    A function that can fail returns a `tare_error*`, which is NULL on success. On failure
 *            its `out` is NULL and its handles are as usable as before. Nothing throws, aborts or
 *            prints. A NULL where none is allowed is a TARE_ERROR_USAGE; a function that cannot
 *            fail answers 0, NaN or NULL for it, as it does for an index out of range.
 * Ownership. What comes through an `out` is yours: give it to its `_free`, which accepts NULL.
 *            Handles may be freed in any order. A `const` pointer that is returned is borrowed, and
 *            lasts as long as the handle that it came from. What you pass in is copied, unless the
 *            function says otherwise.
 * Threads.   There is no global state. An evaluation is for one thread at a time, and separate
 *            ones run at once. Every other handle but `tare_options` never changes, so any number
 *            of threads may read it. Callbacks come on the thread that made the call, and must not
 *            use the evaluation that is calling them, except for `tare_cancel`.
 * Values.    Text is UTF-8 and ends in a zero byte. A number is in the measure that its column,
 *            `let` or param declares, and otherwise in base measures; a percent is its fraction.
 *
 * Later versions add functions, constants and record fields, and take none away. So read a field by
 * its name, and expect a kind that you do not know. `tare_array` never changes. */
#ifndef TARE_H
#define TARE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TARE_EXPORTS)
#define TARE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TARE_API __attribute__((visibility("default")))
#else
#define TARE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tare_error tare_error;
typedef struct tare_value tare_value;
typedef struct tare_options tare_options;
typedef struct tare_file_request tare_file_request;
typedef struct tare_model tare_model;
typedef struct tare_evaluation tare_evaluation;
typedef struct tare_table tare_table;
typedef struct tare_function tare_function;

/* From the Arrow C data interface; any Arrow library's header defines them. */
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/* "0.2.0". It is never freed. */
TARE_API const char* tare_version(void);

/* ---- Values: a formula's result, and every report, as a tree that never changes ---- */

typedef enum tare_kind {
  TARE_MISSING = 0,
  TARE_NUMBER = 1,
  TARE_BOOL = 2,
  TARE_TEXT = 3, /* also a `one of`; a row is its key */
  TARE_DICE = 4, /* its text is "2d6+3" */
  TARE_LIST = 5,
  TARE_RECORD = 6
} tare_kind;

TARE_API tare_kind tare_value_kind(const tare_value* value);
/* NaN unless it is a number. No number is NaN. */
TARE_API double tare_value_number(const tare_value* value);
/* 1 for `true`, otherwise 0. */
TARE_API int tare_value_bool(const tare_value* value);
/* NULL unless it is text or dice. `size`, if not NULL, gets its length in bytes. */
TARE_API const char* tare_value_text(const tare_value* value, size_t* size);
/* "gold per hp"; "%" for a percent; "" for a plain number and for what is no number or dice. */
TARE_API const char* tare_value_measure(const tare_value* value);
/* How many items a list has, or fields a record. */
TARE_API size_t tare_value_size(const tare_value* value);
TARE_API const tare_value* tare_value_item(const tare_value* value, size_t index);
TARE_API const char* tare_value_field_name(const tare_value* record, size_t index);
/* NULL if there is no such field. */
TARE_API const tare_value* tare_value_field(const tare_value* record, const char* name);
/* On one line: as `tare eval --format json` prints it, and as `tare run` shows it. */
TARE_API const char* tare_value_json(const tare_value* value);
TARE_API const char* tare_value_shown(const tare_value* value);
/* Only for a value that came through an `out`. */
TARE_API void tare_value_free(tare_value* value);

/* ---- Errors ---- */

typedef enum tare_error_kind {
  TARE_ERROR_INPUT = 1,     /* a mistake in rules, data or a name, or a fault in a formula */
  TARE_ERROR_USAGE = 2,     /* the host broke a rule of this header */
  TARE_ERROR_CANCELLED = 3, /* by `tare_cancel` or the progress callback */
  TARE_ERROR_MEMORY = 4,
  TARE_ERROR_INTERNAL = 5 /* a bug in Tare */
} tare_error_kind;

TARE_API tare_error_kind tare_error_get_kind(const tare_error* error);
/* Every diagnostic as the command prints it, with source lines and carets. */
TARE_API const char* tare_error_text(const tare_error* error);
/* A list of {severity: "error" or "warning", message, help, notes: [text], data_place,
 * labels: [{file, line, column, end_line, end_column, text}], fix: {file, line, column, end_line,
 * end_column, replacement}}. The first label is the main one. Lines and columns count from 1,
 * columns in characters. `help`, `data_place` and `fix` may be missing. */
TARE_API const tare_value* tare_error_diagnostics(const tare_error* error);
TARE_API void tare_error_free(tare_error* error);

/* ---- Options: wherever they are taken, NULL gives the defaults ---- */

typedef enum tare_engine {
  TARE_ENGINE_AUTO = 0,
  TARE_ENGINE_INTERP = 1,
  TARE_ENGINE_JIT = 2
} tare_engine;

TARE_API tare_error* tare_options_new(tare_options** out);
TARE_API void tare_options_free(tare_options* options);
TARE_API tare_error* tare_options_engine(tare_options* options, tare_engine engine);
/* 0, the default, is every core. */
TARE_API tare_error* tare_options_threads(tare_options* options, int threads);
TARE_API tare_error* tare_options_seed(tare_options* options, uint64_t seed);
/* Another file for a table, as `--data` gives. */
TARE_API tare_error* tare_options_data(tare_options* options, const char* table, const char* path);

/* Called before each rule file or data file is read or looked at; for a pattern such as
 * "units/?.json", with the pattern and then with each file that it matches. Unless the callback
 * answers with one of the three functions below, the file is read as usual. `request` lasts until
 * it returns. A model hands its callback on to its evaluations, unless their options have one, and
 * `user` must outlive them all. */
typedef void (*tare_file_callback)(void* user, const char* path, tare_file_request* request);
TARE_API tare_error* tare_options_files(tare_options* options, tare_file_callback callback,
                                        void* user);
/* `reason`, which may be NULL, goes into the error. */
TARE_API void tare_file_refuse(tare_file_request* request, const char* reason);
TARE_API void tare_file_redirect(tare_file_request* request, const char* path);
TARE_API void tare_file_supply(tare_file_request* request, const void* bytes, size_t size);

/* ---- Models: checked rules, without data ---- */

/* Neither opens a data file. The error holds every mistake. Paths in `source` start from the
 * folder of `name`, which is also what messages call it. */
TARE_API tare_error* tare_load(const char* path, const tare_options* options, tare_model** out);
TARE_API tare_error* tare_compile(const char* name, const char* source, size_t size,
                                  const tare_options* options, tare_model** out);
TARE_API void tare_model_free(tare_model* model);

/* A record of lists, each in source order:
 *   tables:    {name, doc, generated, path, columns: [{name, doc, type, measure, key, input,
 *               low, high, step, better}]}
 *   params:    {name, doc, type, measure, low, high, step, fitted}
 *   lets:      {name, doc, type, measure}
 *   measures:  {name, doc}
 *   functions: {name, doc, parameters: [{name, type}], result}
 *   checks:    {name, level}
 * What the file does not say is missing. What `import std.` brings is left out. */
TARE_API const tare_value* tare_model_outline(const tare_model* model);

/* ---- Evaluations: a model with its data and its knobs ----
 * Work is done when first asked for, and after a change only what depends on it is done again. */

TARE_API tare_error* tare_evaluation_new(const tare_model* model, const tare_options* options,
                                         tare_evaluation** out);
TARE_API void tare_evaluation_free(tare_evaluation* evaluation);
/* The model that it has now, which `tare_reload` may replace. */
TARE_API tare_error* tare_evaluation_model(const tare_evaluation* evaluation, tare_model** out);

/* A knob is a param or an input cell, "TABLE.KEY.COLUMN". `value` is read as for `--set`. */
TARE_API tare_error* tare_set(tare_evaluation* evaluation, const char* knob, const char* value);
TARE_API tare_error* tare_set_number(tare_evaluation* evaluation, const char* knob, double value);
/* These two set ordinary knobs, or none if they fail. `out` may be NULL; it gets a record of those
   knobs, each with its value as text. A what-if is as for `--set`: "bounty-=2",
   "units.elf.hp*=1.5". */
TARE_API tare_error* tare_change(tare_evaluation* evaluation, const char* what_if,
                                 tare_value** out);
TARE_API tare_error* tare_scenario(tare_evaluation* evaluation, const char* name, tare_value** out);
/* Back to what the files say; NULL is every knob. */
TARE_API tare_error* tare_unset(tare_evaluation* evaluation, const char* knob);
TARE_API tare_error* tare_get(tare_evaluation* evaluation, const char* knob, tare_value** out);

/* A formula is compiled once, so asking again with the same text costs only what has changed. */
TARE_API tare_error* tare_eval(tare_evaluation* evaluation, const char* formula, tare_value** out);
/* An error unless the result is a number. */
TARE_API tare_error* tare_eval_number(tare_evaluation* evaluation, const char* formula,
                                      double* out);

/* If a rule or data file has changed, reads them all again, keeping the knobs and bound tables.
 * If they are broken, the error says how and the evaluation stays as it was; the next call
 * reports nothing until a file changes again. `changed` may be NULL. A call that finds no change
 * only looks at the files' sizes and times, or at the bytes that the file callback supplies. */
TARE_API tare_error* tare_reload(tare_evaluation* evaluation, int* changed);

/* Called often during long work, with `fraction` from 0 to 1. Returning 0 cancels. */
typedef int (*tare_progress_callback)(void* user, const char* stage, double fraction);
TARE_API tare_error* tare_on_progress(tare_evaluation* evaluation, tare_progress_callback callback,
                                      void* user);
/* Ends the call that is running on the evaluation, if there is one. Safe from any thread. */
TARE_API void tare_cancel(tare_evaluation* evaluation);

/* ---- Binding a table to the host's own columns ----
 * Columns are matched as a file's headers are, and their cells are checked as a file's are, at
 * once. Side-by-side doubles and byte-sized bools are used where they lie, unless the column must
 * be scaled or rows dropped. Tare never writes to them. After you change one, bind again.
 * As in a file, a bare number above 1 in a `percent` column is refused unless the column has a
 * `scale:`, or its Arrow field has the metadata "measure" = "%". */

typedef enum tare_array_type {
  TARE_ARRAY_DOUBLE = 1, /* NaN is missing, as it is for float */
  TARE_ARRAY_FLOAT = 2,
  TARE_ARRAY_INT32 = 3,
  TARE_ARRAY_INT64 = 4,
  TARE_ARRAY_BOOL = 5, /* one byte, 0 or 1 */
  TARE_ARRAY_TEXT = 6  /* `const char*`, read as a file's cell is; NULL is missing */
} tare_array_type;

typedef struct tare_array {
  const char* name;
  tare_array_type type;
  const void* items;
  size_t stride;          /* bytes from one item to the next; 0 if they lie side by side */
  const uint8_t* missing; /* NULL, or a byte for each row, 1 where it is missing */
} tare_array;

/* The items must stay as they are until `release(user)`, which is called once, from any thread,
 * when Tare has done with them: after a failure, too. With a NULL `release`, keep them until the
 * evaluation and the functions fetched from it are freed. */
TARE_API tare_error* tare_bind(tare_evaluation* evaluation, const char* table,
                               const tare_array* columns, size_t column_count, size_t rows,
                               void (*release)(void* user), void* user);
/* A struct array or record batch, or a stream of them. Tare takes over what it is given, even when
 * it fails, and releases it when it has done. */
TARE_API tare_error* tare_bind_arrow(tare_evaluation* evaluation, const char* table,
                                     struct ArrowSchema* schema, struct ArrowArray* array);
TARE_API tare_error* tare_bind_arrow_stream(tare_evaluation* evaluation, const char* table,
                                            struct ArrowArrayStream* stream);
/* Back to the table's own rows. */
TARE_API tare_error* tare_unbind(tare_evaluation* evaluation, const char* table);

/* ---- Tables of results ---- */

/* The named columns, or with a count of 0 all of them. */
TARE_API tare_error* tare_read(tare_evaluation* evaluation, const char* table,
                               const char* const* columns, size_t column_count, tare_table** out);
/* Only part number `part` (from 0) of `parts`. End to end they are the whole, bit for bit. */
TARE_API tare_error* tare_read_part(tare_evaluation* evaluation, const char* table,
                                    const char* const* columns, size_t column_count, size_t part,
                                    size_t parts, tare_table** out);
TARE_API void tare_table_free(tare_table* table);

TARE_API size_t tare_table_rows(const tare_table* table);
/* A list of {name, doc, measure, decimals, key, input, kind}, where `kind` is "number", "bool",
 * "text", "dice", "list" or "record", and says which of the functions below gives its cells. */
TARE_API const tare_value* tare_table_columns(const tare_table* table);
/* An item for each row, or NULL for a column of another kind. A missing cell is NaN, or 0. */
TARE_API const double* tare_table_numbers(const tare_table* table, size_t column);
TARE_API const uint8_t* tare_table_bools(const tare_table* table, size_t column);
/* For text and dice. A missing cell is NULL. */
TARE_API const char* const* tare_table_texts(const tare_table* table, size_t column);
/* 1 for each row that is missing; NULL if none is. */
TARE_API const uint8_t* tare_table_missing(const tare_table* table, size_t column);
/* A cell of any kind. */
TARE_API tare_error* tare_table_cell(const tare_table* table, size_t row, size_t column,
                                     tare_value** out);
/* Fills both with a record batch that shares the table's numbers and may outlive it. A field's
 * metadata holds its "measure" and "doc". Release both as Arrow says. */
TARE_API tare_error* tare_table_to_arrow(const tare_table* table, struct ArrowSchema* schema,
                                         struct ArrowArray* array);

/* ---- Checks and analyses ----
 * Each `out` is the record that the command of that name prints with `--format json`. None of
 * them changes a knob. A failed check, or a search that finds nothing, is a result, not an error.
 */

/* A list with a record for each analysis: `name`, `summary` and `options`. An option has `name`,
 * `kind` ("text", "texts", "count", "share", "flag" or "seconds"), `required`, `help`, `example`,
 * `reads_files` and `writes_files`. An analysis has `writes_files` too. */
TARE_API tare_error* tare_analyses(tare_value** out);
/* Runs any of them. `request` is a JSON object of its options, or NULL for none. "sweep" gives
 * its table as `rows`. "diff" compares the evaluation with the rule file `old`, with the commit
 * `against`, or else with itself with no knob set, and also has `warnings`. */
TARE_API tare_error* tare_analyze(tare_evaluation* evaluation, const char* name,
                                  const char* request, tare_value** out);

/* Each check lists at most `limit` failures. Also has `ok`, which is false if a `check` failed,
 * and `warnings`, a list of diagnostics. */
TARE_API tare_error* tare_check(tare_evaluation* evaluation, size_t limit, tare_value** out);
TARE_API tare_error* tare_fit(tare_evaluation* evaluation, tare_value** out);
TARE_API tare_error* tare_explain(tare_evaluation* evaluation, const char* cell, tare_value** out);
/* These two also have `found`. Solving has `nearest`, the value that came nearest or that holds,
 * and tuning has `failing`, the checks that fail even so. For tuning's other options, such as
 * `maximize` and `time_limit`, use `tare_analyze`. */
TARE_API tare_error* tare_solve(tare_evaluation* evaluation, const char* equation, const char* knob,
                                tare_value** out);
TARE_API tare_error* tare_tune(tare_evaluation* evaluation, const char* const* knobs,
                               size_t knob_count, tare_value** out);
/* Each of `vary` is "KNOB=VALUES", as `--vary` takes it, and each of `show` is a formula. */
TARE_API tare_error* tare_sweep(tare_evaluation* evaluation, const char* const* vary,
                                size_t vary_count, const char* const* show, size_t show_count,
                                tare_table** out);
TARE_API tare_error* tare_sweep_part(tare_evaluation* evaluation, const char* const* vary,
                                     size_t vary_count, const char* const* show, size_t show_count,
                                     size_t part, size_t parts, tare_table** out);

/* ---- A rule file's `fn`, compiled for a host's hot loop ----
 * Its parameters and result are numbers or bools (0 or 1); a parameter that declares no type is a
 * plain number. It keeps the params and tables as they were when it was fetched, so fetch it again
 * after a change. It runs in the caller's floating-point mode. */

TARE_API tare_error* tare_fetch(tare_evaluation* evaluation, const char* name, tare_function** out);
TARE_API void tare_function_free(tare_function* function);
TARE_API size_t tare_function_arity(const tare_function* function);
/* NaN for a fault or a missing result. */
TARE_API double tare_function_call(const tare_function* function, const double* arguments);
/* The code behind `tare_function_call`, to be called directly with the same function. */
typedef double (*tare_function_entry)(const tare_function* function, const double* arguments);
TARE_API tare_function_entry tare_function_get_entry(const tare_function* function);
/* Why these arguments give NaN, or NULL if they do not. Far slower than a call. */
TARE_API tare_error* tare_function_fault(const tare_function* function, const double* arguments);

#ifdef __cplusplus
}
#endif

#endif
