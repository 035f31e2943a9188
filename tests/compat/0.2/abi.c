/* What a program compiled against version 0.2 has built in, beyond that of 0.1: four functions,
 * and no constant or structure. The test is that it builds and loads. */
#include <tare.h>

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)

/* The header must give the function this type, and the library must have it. */
#define KEPT(result, name, parameters)                                         \
  _Static_assert(HAS_TYPE(&name, result(*) parameters), #name " has changed"); \
  result(*kept_##name) parameters = name

KEPT(tare_error*, tare_change, (tare_evaluation*, const char*, tare_value**));
KEPT(tare_error*, tare_scenario, (tare_evaluation*, const char*, tare_value**));
KEPT(tare_error*, tare_analyses, (tare_value**));
KEPT(tare_error*, tare_analyze, (tare_evaluation*, const char*, const char*, tare_value**));

int main(void) { return 0; }
