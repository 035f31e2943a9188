// Finds and loads the JIT module, and turns its failures into errors.
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>

#include "grammar/diagnostic.h"
#include "runtime/base/jit_module.h"

namespace tare {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kModuleName = "libtare_jit.so";
constexpr std::string_view kUseInterpreter = "`--engine interp` gives the same results without it";

// The folder of the program or library that this code is part of.
fs::path own_folder() {
  Dl_info info;
  link_map* object = nullptr;
  dladdr1(&kModuleName, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The main program has no name here, and the one it was started by need not be a path.
  const bool is_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  return fs::canonical(is_library ? object->l_name : "/proc/self/exe", ignored).parent_path();
}

fs::path find_module() {
  const fs::path folder = own_folder();
  const fs::path libraries = folder.parent_path() / "lib";
  for (const fs::path& place : {folder, libraries}) {
    std::error_code ignored;
    if (place.is_absolute() && fs::exists(place / kModuleName, ignored)) return place / kModuleName;
  }
  throw Error(error(fmt::format("the JIT is not installed: cannot find `{}`", kModuleName))
                  .note(fmt::format("looked in `{}` and `{}`", folder.string(), libraries.string()))
                  .suggest(std::string(kUseInterpreter)));
}

[[noreturn]] void fail(std::string_view action, std::string_view problem) {
  throw Error(error(fmt::format("the JIT cannot {}: {}", action, problem))
                  .suggest(std::string(kUseInterpreter)));
}

class LoadedJit final : public JitEngine {
 public:
  explicit LoadedJit(std::unique_ptr<JitModule> module) : module_(std::move(module)) {}

  std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel) override {
    std::string problem;
    std::unique_ptr<Executable> executable = module_->prepare(kernel, problem);
    check(problem);
    return executable;
  }

  std::string listing(const kernel::Kernel& kernel, Listing kind) override {
    std::string problem;
    std::string text = module_->listing(kernel, kind, problem);
    check(problem);
    return text;
  }

  int lanes() const override { return module_->lanes(); }

 private:
  static void check(const std::string& problem) {
    if (!problem.empty()) fail("compile these rules", problem);
  }

  std::unique_ptr<JitModule> module_;
};

}  // namespace

std::unique_ptr<JitEngine> load_jit(int lanes) {
  // Never closed, since LLVM cannot be unloaded safely.
  void* const library = dlopen(find_module().c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const symbol = library == nullptr ? nullptr : dlsym(library, "tare_jit_open");
  if (symbol == nullptr) fail("be loaded", dlerror());

  std::string problem;
  const auto open = reinterpret_cast<decltype(&tare_jit_open)>(symbol);
  std::unique_ptr<JitModule> module(open(lanes, problem));
  if (module == nullptr) fail("start", problem);
  return std::make_unique<LoadedJit>(std::move(module));
}

}  // namespace tare
