// An object that each thread has for itself.
#pragma once

#ifdef __MINGW32__
#include <cxxabi.h>
#endif

namespace tare {

// Use it in place of a `thread_local` with a destructor, whose memory MinGW frees too early.
template <class T>
T& per_thread() {
#ifdef __MINGW32__
  thread_local T* object = nullptr;
  if (object == nullptr) {
    object = new T();
    abi::__cxa_thread_atexit([](void* made) { delete static_cast<T*>(made); }, object, nullptr);
  }
  return *object;
#else
  thread_local T object;
  return object;
#endif
}

}  // namespace tare
