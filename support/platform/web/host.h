// The JavaScript that runs this module. `tools/javascript/src/host.ts` says what it offers.
#pragma once

#include <emscripten/val.h>

#include <cstdint>
#include <functional>
#include <string_view>

namespace tare::web {

using Object = emscripten::val;

inline Object host() { return Object::module_property("host"); }

// What `give_way` calls, if anything.
extern const std::function<void()>* attendant;

// A view of the module's own memory, which the host must copy if it keeps it.
inline Object bytes_of(std::string_view bytes) {
  return Object(
      emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data())));
}

}  // namespace tare::web
