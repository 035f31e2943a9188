// The library's version.
#include <tare.h>

const char* tare_version(void) { return TARE_VERSION; }
