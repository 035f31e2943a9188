// What becomes of the host when LLVM fails.
#include "runtime/engine/jit/guard.h"

#include <llvm/Support/ErrorHandling.h>

#include <catch2/catch.hpp>
#include <stdexcept>

namespace tare::jit {
namespace {

class Witness {
 public:
  explicit Witness(bool& destroyed) : destroyed_(destroyed) {}
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() { destroyed_ = true; }

 private:
  bool& destroyed_;
};

TEST_CASE("a failure inside LLVM is told, unwinds nothing, and ends the use of LLVM") {
  struct Case {
    void (*fail)();
    std::string reason;
  };
  for (const Case& each : {
           Case{[] { llvm::report_fatal_error("cannot select"); }, "cannot select"},
           Case{[] { llvm::report_bad_alloc_error("malloc"); }, "there is not enough memory"},
           Case{[] { without_unwinding([] { throw std::bad_alloc(); }); },
                "there is not enough memory"},
       }) {
    Guard guard;
    bool destroyed = false;
    CHECK(guard.attempt([&] {
      const Witness witness(destroyed);
      each.fail();
    }) == each.reason);
    CHECK(!destroyed);
    bool ran = false;
    CHECK(guard.attempt([&] { ran = true; }) == "it has been off since an earlier failure");
    CHECK(!ran);
  }
}

TEST_CASE("a refusal of Tare's own leaves the JIT usable") {
  Guard guard;
  CHECK(guard.attempt([] { throw std::runtime_error("too wide"); }) == "too wide");
  bool ran = false;
  CHECK(guard.attempt([&] { ran = true; }).empty());
  CHECK(ran);
}

}  // namespace
}  // namespace tare::jit
