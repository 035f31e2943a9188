/* A C host of version 0.1. It runs in its own folder, and exits with the number of wrong answers.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tare.h>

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

static double number_in(const tare_value* record, const char* group, const char* name) {
  return tare_value_number(tare_value_field(tare_value_field(record, group), name));
}

static void analyse(tare_evaluation* game) {
  tare_value* report = NULL;
  must(tare_fit(game, &report));
  const tare_value* fit = tare_value_item(tare_value_field(report, "fits"), 0);
  expect(is_near(number_in(tare_value_field(fit, "params"), "base_fee", "value"), 20), "a fit");
  tare_value_free(report);

  must(tare_explain(game, "units.archer.value", &report));
  expect(is_near(number_in(report, "marginals", "units.archer.hp"), 0.25), "what one hp is worth");
  tare_value_free(report);

  must(tare_solve(game, "units[\"ogre\"].price == 150 gold", "markup", &report));
  expect(tare_value_bool(tare_value_field(report, "found")), "solving finds an answer");
  expect(is_near(number_in(report, "set", "markup"), 0.25), "the solved markup");
  tare_value_free(report);

  const char* const costs = "units.*.cost";
  must(tare_tune(game, &costs, 1, &report));
  expect(tare_value_bool(tare_value_field(report, "found")), "tuning finds an answer");
  expect(is_near(number_in(report, "set", "units.ogre.cost"), 130), "the tuned cost");
  tare_value_free(report);

  const char* const vary = "markup=0,1";
  const char* const show = "marked_up(3)";
  tare_table* table = NULL;
  must(tare_sweep(game, &vary, 1, &show, 1, &table));
  expect(tare_table_rows(table) == 2 && tare_table_numbers(table, 1)[1] == 6, "a sweep");
  tare_table_free(table);
}

static void supply_loot(void* user, const char* path, tare_file_request* request) {
  const char* csv = *(const char**)user;
  if (strstr(path, "other.csv") != NULL) {
    tare_file_supply(request, csv, strlen(csv));
  } else {
    tare_file_refuse(request, "it is not in the archive");
  }
}

static void compile_and_reload(void) {
  const char* csv = "worth\n2\n3\n";
  tare_options* options = NULL;
  must(tare_options_new(&options));
  must(tare_options_engine(options, TARE_ENGINE_INTERP));
  must(tare_options_threads(options, 1));
  must(tare_options_seed(options, 7));
  must(tare_options_data(options, "loot", "other.csv"));
  must(tare_options_files(options, supply_loot, &csv));

  const char* source = "table loot from \"loot.csv\" { worth: number }";
  tare_model* model = NULL;
  tare_evaluation* loot = NULL;
  must(tare_compile("loot.tare", source, strlen(source), options, &model));
  must(tare_evaluation_new(model, options, &loot));
  tare_options_free(options);
  tare_model_free(model);

  double total = 0;
  must(tare_eval_number(loot, "sum(loot.worth)", &total));
  expect(total == 5, "a supplied file");
  int changed = 0;
  csv = "worth\n20\n30\n";
  must(tare_reload(loot, &changed));
  must(tare_eval_number(loot, "sum(loot.worth)", &total));
  expect(changed && total == 50, "a reloaded file");
  tare_evaluation_free(loot);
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
  analyse(game);
  bind_and_read(game);
  compile_and_reload();

  tare_value* value = NULL;
  tare_error* error = tare_eval(game, "1 gold + 1 hp", &value);
  expect(tare_error_get_kind(error) == TARE_ERROR_INPUT, "a mistake in a formula");
  expect(tare_value_size(tare_error_diagnostics(error)) == 1, "its diagnostic");
  tare_error_free(error);
  tare_evaluation_free(game);
  tare_model_free(model);
  return wrong;
}
