/* What a program compiled against version 0.1 has built in. The test is that it builds and loads.
 */
#include <stddef.h>
#include <stdint.h>
#include <tare.h>

#define HOLDS(condition) _Static_assert(condition, #condition)

HOLDS(TARE_MISSING == 0 && TARE_NUMBER == 1 && TARE_BOOL == 2 && TARE_TEXT == 3);
HOLDS(TARE_DICE == 4 && TARE_LIST == 5 && TARE_RECORD == 6);
HOLDS(TARE_ERROR_INPUT == 1 && TARE_ERROR_USAGE == 2 && TARE_ERROR_CANCELLED == 3);
HOLDS(TARE_ERROR_MEMORY == 4 && TARE_ERROR_INTERNAL == 5);
HOLDS(TARE_ENGINE_AUTO == 0 && TARE_ENGINE_INTERP == 1 && TARE_ENGINE_JIT == 2);
HOLDS(TARE_ARRAY_DOUBLE == 1 && TARE_ARRAY_FLOAT == 2 && TARE_ARRAY_INT32 == 3);
HOLDS(TARE_ARRAY_INT64 == 4 && TARE_ARRAY_BOOL == 5 && TARE_ARRAY_TEXT == 6);
HOLDS(sizeof(tare_kind) == sizeof(int) && sizeof(tare_error_kind) == sizeof(int));
HOLDS(sizeof(tare_engine) == sizeof(int) && sizeof(tare_array_type) == sizeof(int));

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)
#define MEMBER(place, type, name)                                \
  HOLDS(offsetof(tare_array, name) == (place) * sizeof(void*) && \
        HAS_TYPE((tare_array){0}.name, type))

HOLDS(sizeof(tare_array) == 5 * sizeof(void*));
MEMBER(0, const char*, name);
MEMBER(1, tare_array_type, type);
MEMBER(2, const void*, items);
MEMBER(3, size_t, stride);
MEMBER(4, const uint8_t*, missing);

HOLDS(HAS_TYPE((tare_file_callback)0, void (*)(void*, const char*, tare_file_request*)));
HOLDS(HAS_TYPE((tare_progress_callback)0, int (*)(void*, const char*, double)));
HOLDS(HAS_TYPE((tare_function_entry)0, double (*)(const tare_function*, const double*)));

/* The header must give the function this type, and the library must have it. */
#define KEPT(result, name, parameters)                                         \
  _Static_assert(HAS_TYPE(&name, result(*) parameters), #name " has changed"); \
  result(*kept_##name) parameters = name

KEPT(const char*, tare_version, (void));
KEPT(tare_kind, tare_value_kind, (const tare_value*));
KEPT(double, tare_value_number, (const tare_value*));
KEPT(int, tare_value_bool, (const tare_value*));
KEPT(const char*, tare_value_text, (const tare_value*, size_t*));
KEPT(const char*, tare_value_measure, (const tare_value*));
KEPT(size_t, tare_value_size, (const tare_value*));
KEPT(const tare_value*, tare_value_item, (const tare_value*, size_t));
KEPT(const char*, tare_value_field_name, (const tare_value*, size_t));
KEPT(const tare_value*, tare_value_field, (const tare_value*, const char*));
KEPT(const char*, tare_value_json, (const tare_value*));
KEPT(const char*, tare_value_shown, (const tare_value*));
KEPT(void, tare_value_free, (tare_value*));
KEPT(tare_error_kind, tare_error_get_kind, (const tare_error*));
KEPT(const char*, tare_error_text, (const tare_error*));
KEPT(const tare_value*, tare_error_diagnostics, (const tare_error*));
KEPT(void, tare_error_free, (tare_error*));
KEPT(tare_error*, tare_options_new, (tare_options**));
KEPT(void, tare_options_free, (tare_options*));
KEPT(tare_error*, tare_options_engine, (tare_options*, tare_engine));
KEPT(tare_error*, tare_options_threads, (tare_options*, int));
KEPT(tare_error*, tare_options_seed, (tare_options*, uint64_t));
KEPT(tare_error*, tare_options_data, (tare_options*, const char*, const char*));
KEPT(tare_error*, tare_options_files, (tare_options*, tare_file_callback, void*));
KEPT(void, tare_file_refuse, (tare_file_request*, const char*));
KEPT(void, tare_file_redirect, (tare_file_request*, const char*));
KEPT(void, tare_file_supply, (tare_file_request*, const void*, size_t));
KEPT(tare_error*, tare_load, (const char*, const tare_options*, tare_model**));
KEPT(tare_error*, tare_compile,
     (const char*, const char*, size_t, const tare_options*, tare_model**));
KEPT(void, tare_model_free, (tare_model*));
KEPT(const tare_value*, tare_model_outline, (const tare_model*));
KEPT(tare_error*, tare_evaluation_new, (const tare_model*, const tare_options*, tare_evaluation**));
KEPT(void, tare_evaluation_free, (tare_evaluation*));
KEPT(tare_error*, tare_evaluation_model, (const tare_evaluation*, tare_model**));
KEPT(tare_error*, tare_set, (tare_evaluation*, const char*, const char*));
KEPT(tare_error*, tare_set_number, (tare_evaluation*, const char*, double));
KEPT(tare_error*, tare_unset, (tare_evaluation*, const char*));
KEPT(tare_error*, tare_get, (tare_evaluation*, const char*, tare_value**));
KEPT(tare_error*, tare_eval, (tare_evaluation*, const char*, tare_value**));
KEPT(tare_error*, tare_eval_number, (tare_evaluation*, const char*, double*));
KEPT(tare_error*, tare_reload, (tare_evaluation*, int*));
KEPT(tare_error*, tare_on_progress, (tare_evaluation*, tare_progress_callback, void*));
KEPT(void, tare_cancel, (tare_evaluation*));
KEPT(tare_error*, tare_bind,
     (tare_evaluation*, const char*, const tare_array*, size_t, size_t, void (*)(void*), void*));
KEPT(tare_error*, tare_bind_arrow,
     (tare_evaluation*, const char*, struct ArrowSchema*, struct ArrowArray*));
KEPT(tare_error*, tare_bind_arrow_stream,
     (tare_evaluation*, const char*, struct ArrowArrayStream*));
KEPT(tare_error*, tare_unbind, (tare_evaluation*, const char*));
KEPT(tare_error*, tare_read,
     (tare_evaluation*, const char*, const char* const*, size_t, tare_table**));
KEPT(tare_error*, tare_read_part,
     (tare_evaluation*, const char*, const char* const*, size_t, size_t, size_t, tare_table**));
KEPT(void, tare_table_free, (tare_table*));
KEPT(size_t, tare_table_rows, (const tare_table*));
KEPT(const tare_value*, tare_table_columns, (const tare_table*));
KEPT(const double*, tare_table_numbers, (const tare_table*, size_t));
KEPT(const uint8_t*, tare_table_bools, (const tare_table*, size_t));
KEPT(const char* const*, tare_table_texts, (const tare_table*, size_t));
KEPT(const uint8_t*, tare_table_missing, (const tare_table*, size_t));
KEPT(tare_error*, tare_table_cell, (const tare_table*, size_t, size_t, tare_value**));
KEPT(tare_error*, tare_table_to_arrow,
     (const tare_table*, struct ArrowSchema*, struct ArrowArray*));
KEPT(tare_error*, tare_check, (tare_evaluation*, size_t, tare_value**));
KEPT(tare_error*, tare_fit, (tare_evaluation*, tare_value**));
KEPT(tare_error*, tare_explain, (tare_evaluation*, const char*, tare_value**));
KEPT(tare_error*, tare_solve, (tare_evaluation*, const char*, const char*, tare_value**));
KEPT(tare_error*, tare_tune, (tare_evaluation*, const char* const*, size_t, tare_value**));
KEPT(tare_error*, tare_sweep,
     (tare_evaluation*, const char* const*, size_t, const char* const*, size_t, tare_table**));
KEPT(tare_error*, tare_sweep_part,
     (tare_evaluation*, const char* const*, size_t, const char* const*, size_t, size_t, size_t,
      tare_table**));
KEPT(tare_error*, tare_fetch, (tare_evaluation*, const char*, tare_function**));
KEPT(void, tare_function_free, (tare_function*));
KEPT(size_t, tare_function_arity, (const tare_function*));
KEPT(double, tare_function_call, (const tare_function*, const double*));
KEPT(tare_function_entry, tare_function_get_entry, (const tare_function*));
KEPT(tare_error*, tare_function_fault, (const tare_function*, const double*));

int main(void) { return 0; }
