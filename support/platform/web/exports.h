// `EMSCRIPTEN_BINDINGS`, by which the JavaScript around this module can call a function with text.
#pragma once

#include <emscripten/bind.h>
