/* Prices the game's own units by the rule file that it is given, then calls one of its functions.
 */
#include <stdio.h>
#include <stdlib.h>
#include <tare.h>

typedef struct {
  const char* id;
  double hp;
  double damage;
  double cost;
} Unit;

static const Unit units[] = {{"ogre", 1200, 40, 450}, {"imp", 80, 10, 60}};

static void must(tare_error* error) {
  if (error == NULL) return;
  fputs(tare_error_text(error), stderr);
  tare_error_free(error);
  exit(2);
}

static void print_prices(tare_evaluation* rules) {
  const char* columns[] = {"id", "price"};
  tare_table* table = NULL;
  must(tare_read(rules, "units", columns, 2, &table));
  const char* const* ids = tare_table_texts(table, 0);
  const double* prices = tare_table_numbers(table, 1);
  for (size_t row = 0; ids != NULL && prices != NULL && row < tare_table_rows(table); ++row) {
    printf("%s: %g gold\n", ids[row], prices[row]);
  }
  tare_table_free(table);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: price RULE_FILE\n", stderr);
    return 2;
  }
  tare_model* model = NULL;
  tare_evaluation* rules = NULL;
  must(tare_load(argv[1], NULL, &model));
  must(tare_evaluation_new(model, NULL, &rules));
  tare_model_free(model);

  /* The stride lets Tare read one field of each struct. */
  const tare_array columns[] = {
      {"id", TARE_ARRAY_TEXT, (const void*)&units[0].id, sizeof(Unit), NULL},
      {"hp", TARE_ARRAY_DOUBLE, &units[0].hp, sizeof(Unit), NULL},
      {"damage", TARE_ARRAY_DOUBLE, &units[0].damage, sizeof(Unit), NULL},
      {"cost", TARE_ARRAY_DOUBLE, &units[0].cost, sizeof(Unit), NULL},
  };
  must(tare_bind(rules, "units", columns, 4, sizeof units / sizeof(Unit), NULL, NULL));
  print_prices(rules);

  puts("with hp_value at 0.5:");
  must(tare_set_number(rules, "hp_value", 0.5));
  print_prices(rules);

  tare_function* damage_taken = NULL;
  must(tare_fetch(rules, "damage_taken", &damage_taken));
  const double blow_and_armor[] = {30, 50};
  printf("damage taken: %g\n", tare_function_call(damage_taken, blow_and_armor));

  tare_function_free(damage_taken);
  tare_evaluation_free(rules);
  return 0;
}
