// Finds a module's file and opens it.
#include "support/platform/module.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>

#include "support/diagnostics/diagnostic.h"

namespace tare {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLibraryFolder = "lib";

// The folder of the program or library that this code is part of.
fs::path own_folder() {
  Dl_info info;
  link_map* object = nullptr;
  dladdr1(&kLibraryFolder, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The main program has no name here, and the one it was started by need not be a path.
  const bool is_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  return fs::canonical(is_library ? object->l_name : "/proc/self/exe", ignored).parent_path();
}

// Found on loading, since a library's name may be relative and its host may change folder.
const fs::path kOwnFolder = own_folder();

fs::path find_module(const ModuleRequest& request) {
  const std::string file = fmt::format("lib{}.so", request.name);
  const fs::path& folder = kOwnFolder;
  const fs::path libraries = folder.parent_path() / kLibraryFolder;
  for (const fs::path& place : {folder, libraries}) {
    std::error_code ignored;
    if (place.is_absolute() && fs::exists(place / file, ignored)) return place / file;
  }
  throw Error(error(fmt::format("{} is not installed: cannot find `{}`", request.what, file))
                  .note(fmt::format("looked in `{}` and `{}`", folder.string(), libraries.string()))
                  .suggest(std::string(request.help)));
}

}  // namespace

void* load_module_symbol(const char* symbol, const ModuleRequest& request) {
  void* const library = dlopen(find_module(request).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const address = library == nullptr ? nullptr : dlsym(library, symbol);
  if (address != nullptr) return address;
  throw Error(error(fmt::format("{} cannot be loaded: {}", request.what, dlerror()))
                  .suggest(std::string(request.help)));
}

}  // namespace tare
