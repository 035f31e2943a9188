/* A C host of version 0.2. It runs in its own folder, and exits with the number of wrong answers.
 */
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

static void must(tare_error* error) {
  if (error == NULL) return;
  fputs(tare_error_text(error), stderr);
  exit(EXIT_FAILURE);
}

static tare_evaluation* load(const char* path) {
  tare_model* model = NULL;
  tare_evaluation* rules = NULL;
  must(tare_load(path, NULL, &model));
  must(tare_evaluation_new(model, NULL, &rules));
  tare_model_free(model);
  return rules;
}

static double number_of(tare_evaluation* rules, const char* formula) {
  double number = 0;
  must(tare_eval_number(rules, formula, &number));
  return number;
}

static int has_text(const tare_value* record, const char* field, const char* expected) {
  const char* text = tare_value_text(tare_value_field(record, field), NULL);
  return text != NULL && strcmp(text, expected) == 0;
}

static const tare_value* named(const tare_value* list, const char* name) {
  for (size_t index = 0; index < tare_value_size(list); ++index) {
    if (has_text(tare_value_item(list, index), "name", name)) return tare_value_item(list, index);
  }
  return NULL;
}

static void change_knobs(tare_evaluation* game) {
  tare_value* knobs = NULL;
  must(tare_change(game, "units.*.hp*=2", &knobs));
  expect(tare_value_size(knobs) == 3, "a knob for each row");
  expect(tare_value_kind(tare_value_field(knobs, "units.ogre.hp")) == TARE_TEXT, "as text");
  expect(number_of(game, "sum(units.hp)") == 1325, "a relative change");
  tare_value_free(knobs);
  must(tare_unset(game, NULL));

  must(tare_scenario(game, "hard", &knobs));
  expect(tare_value_field(knobs, "bounty") != NULL, "the knobs of a scenario");
  tare_value_free(knobs);
  must(tare_change(game, "bounty+=5", NULL));
  expect(number_of(game, "bounty") == 13, "a change after a scenario");
  must(tare_unset(game, NULL));

  tare_error* error = tare_scenario(game, "nothing_of_that_name", NULL);
  expect(tare_error_get_kind(error) == TARE_ERROR_INPUT, "an unknown scenario");
  tare_error_free(error);
}

static void list_analyses(void) {
  tare_value* analyses = NULL;
  must(tare_analyses(&analyses));
  expect(tare_value_bool(tare_value_field(named(analyses, "apply"), "writes_files")), "it writes");
  const tare_value* vary = named(tare_value_field(named(analyses, "tune"), "options"), "vary");
  expect(has_text(vary, "kind", "texts"), "an option's kind");
  expect(tare_value_bool(tare_value_field(vary, "required")), "a required option");
  tare_value_free(analyses);
}

static void analyse(tare_evaluation* game) {
  tare_value* report = NULL;
  must(tare_analyze(game, "check", NULL, &report));
  expect(tare_value_bool(tare_value_field(report, "ok")), "an analysis with no request");
  tare_value_free(report);

  must(tare_analyze(game, "sweep", "{\"vary\": [\"bounty=1,2\"]}", &report));
  expect(tare_value_size(tare_value_field(report, "rows")) == 2, "a sweep's rows");
  tare_value_free(report);

  must(tare_set(game, "units.ogre.cost", "120"));
  must(tare_analyze(game, "apply", "{}", &report));
  tare_value_free(report);
  tare_evaluation* saved = load("game.tare");
  expect(number_of(saved, "units[\"ogre\"].cost") == 120, "a knob that was written back");
  tare_evaluation_free(saved);
}

int main(void) {
  tare_evaluation* game = load("game.tare");
  change_knobs(game);
  list_analyses();
  analyse(game);
  tare_evaluation_free(game);
  return wrong;
}
