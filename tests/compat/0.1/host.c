/* A C host of version 0.1. It runs in its own folder, and exits with the number of wrong answers.
 */
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tare.h>

/* A program that is already compiled has these built in. */
_Static_assert(TARE_MISSING == 0 && TARE_NUMBER == 1 && TARE_BOOL == 2 && TARE_TEXT == 3, "kinds");
_Static_assert(TARE_DICE == 4 && TARE_LIST == 5 && TARE_RECORD == 6, "kinds");
_Static_assert(TARE_ERROR_INPUT == 1 && TARE_ERROR_USAGE == 2 && TARE_ERROR_CANCELLED == 3,
               "errors");
_Static_assert(TARE_ERROR_MEMORY == 4 && TARE_ERROR_INTERNAL == 5, "errors");
_Static_assert(TARE_ENGINE_AUTO == 0 && TARE_ENGINE_INTERP == 1 && TARE_ENGINE_JIT == 2, "engines");
_Static_assert(TARE_ARRAY_DOUBLE == 1 && TARE_ARRAY_FLOAT == 2 && TARE_ARRAY_INT32 == 3, "arrays");
_Static_assert(TARE_ARRAY_INT64 == 4 && TARE_ARRAY_BOOL == 5 && TARE_ARRAY_TEXT == 6, "arrays");
_Static_assert(sizeof(tare_array) == 5 * sizeof(void*), "tare_array");
_Static_assert(offsetof(tare_array, items) == 2 * sizeof(void*), "tare_array");

static int wrong = 0;

static void expect(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "wrong: %s\n", what);
  ++wrong;
}

static int is_near(double found, double expected) { return fabs(found - expected) < 1e-9; }

static void must(tare_error* error) {
  if (error == NULL) return;
  fputs(tare_error_text(error), stderr);
  exit(EXIT_FAILURE);
}

static void ask_and_turn(tare_evaluation* game) {
  tare_value* report = NULL;
  must(tare_check(game, 20, &report));
  const tare_value* fair = tare_value_item(tare_value_field(report, "checks"), 0);
  expect(!tare_value_bool(tare_value_field(report, "ok")), "a check fails");
  expect(tare_value_number(tare_value_field(fair, "failed")) == 1, "in one row");
  tare_value_free(report);

  double dearest = 0;
  must(tare_set(game, "markup", "50%"));
  must(tare_eval_number(game, "max(units.price)", &dearest));
  expect(is_near(dearest, 255), "the dearest unit");

  tare_function* marked_up = NULL;
  const double worth = 10;
  must(tare_fetch(game, "marked_up", &marked_up));
  expect(tare_function_call(marked_up, &worth) == 15, "a fetched function");
  tare_function_free(marked_up);
  must(tare_unset(game, NULL));
}

static void bind_and_read(tare_evaluation* game) {
  static const char* const names[] = {"scout", "guard", "ogre"};
  static const double hp[] = {100, 300, 200};
  static const char* const damage[] = {"1d4", "1d8", "2d8"};
  static const int32_t cost[] = {60, 160, 90};
  static const char* const race[] = {"human", "human", "orc"};
  const tare_array columns[] = {{"Name", TARE_ARRAY_TEXT, names, 0, NULL},
                                {"Hit Points", TARE_ARRAY_DOUBLE, hp, 0, NULL},
                                {"damage", TARE_ARRAY_TEXT, damage, 0, NULL},
                                {"cost", TARE_ARRAY_INT32, cost, 0, NULL},
                                {"race", TARE_ARRAY_TEXT, race, 0, NULL}};
  must(tare_bind(game, "units", columns, 5, 3, NULL, NULL));

  const char* const wanted[] = {"id", "price"};
  tare_table* table = NULL;
  must(tare_read(game, "units", wanted, 2, &table));
  expect(tare_table_rows(table) == 4, "the bound rows and the `unit`");
  expect(strcmp(tare_table_texts(table, 0)[2], "ogre") == 0, "a key");
  expect(is_near(tare_table_numbers(table, 1)[2], 110), "a price from the new fit");
  tare_table_free(table);
}

int main(void) {
  tare_model* model = NULL;
  tare_evaluation* game = NULL;
  must(tare_load("game.tare", NULL, &model));
  must(tare_evaluation_new(model, NULL, &game));
  ask_and_turn(game);
  bind_and_read(game);

  tare_value* value = NULL;
  tare_error* error = tare_eval(game, "1 gold + 1 hp", &value);
  expect(tare_error_get_kind(error) == TARE_ERROR_INPUT, "a mistake in a formula");
  expect(tare_value_size(tare_error_diagnostics(error)) == 1, "its diagnostic");
  tare_error_free(error);
  tare_evaluation_free(game);
  tare_model_free(model);
  return wrong;
}
