// Handles that free themselves, and files, for tests that see only `tare.h`.
#pragma once

#include <pthread.h>
#include <tare.h>

#include <catch2/catch.hpp>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

namespace tare::test {

template <auto Free>
struct Freer {
  template <class Handle>
  void operator()(Handle* handle) const {
    Free(handle);
  }
};

using OwnedError = std::unique_ptr<tare_error, Freer<tare_error_free>>;
using OwnedValue = std::unique_ptr<tare_value, Freer<tare_value_free>>;
using OwnedOptions = std::unique_ptr<tare_options, Freer<tare_options_free>>;
using OwnedModel = std::unique_ptr<tare_model, Freer<tare_model_free>>;
using OwnedEvaluation = std::unique_ptr<tare_evaluation, Freer<tare_evaluation_free>>;

// Fails the test with the error's text.
inline void ok(tare_error* error) {
  const OwnedError owned(error);
  if (owned) FAIL(tare_error_text(error));
}

// The text of an error that must be there, and of this kind.
inline std::string failure(tare_error* error, tare_error_kind kind = TARE_ERROR_INPUT) {
  const OwnedError owned(error);
  REQUIRE(error != nullptr);
  INFO(tare_error_text(error));
  CHECK(tare_error_get_kind(error) == kind);
  return tare_error_text(error);
}

inline OwnedOptions new_options(tare_engine engine = TARE_ENGINE_AUTO) {
  tare_options* options = nullptr;
  ok(tare_options_new(&options));
  ok(tare_options_engine(options, engine));
  return OwnedOptions(options);
}

inline OwnedModel compile(std::string_view source, const tare_options* options = nullptr) {
  tare_model* model = nullptr;
  ok(tare_compile("rules.tare", source.data(), source.size(), options, &model));
  return OwnedModel(model);
}

inline OwnedEvaluation evaluation_of(const OwnedModel& model,
                                     const tare_options* options = nullptr) {
  tare_evaluation* evaluation = nullptr;
  ok(tare_evaluation_new(model.get(), options, &evaluation));
  return OwnedEvaluation(evaluation);
}

inline OwnedEvaluation evaluation_of(std::string_view source,
                                     const tare_options* options = nullptr) {
  return evaluation_of(compile(source, options), options);
}

inline OwnedValue eval(const OwnedEvaluation& evaluation, const char* formula) {
  tare_value* value = nullptr;
  ok(tare_eval(evaluation.get(), formula, &value));
  return OwnedValue(value);
}

inline std::string json(const OwnedEvaluation& evaluation, const char* formula) {
  return tare_value_json(eval(evaluation, formula).get());
}

inline double number(const OwnedEvaluation& evaluation, const char* formula) {
  double result = 0;
  ok(tare_eval_number(evaluation.get(), formula, &result));
  return result;
}

// Where a host's callback must run: runtimes such as Mono's cannot stand anywhere else.
inline bool on_threads_own_stack() {
  pthread_attr_t attributes;
  pthread_getattr_np(pthread_self(), &attributes);
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return here - reinterpret_cast<uintptr_t>(bottom) < size;
}

// An empty folder that is removed afterwards.
class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "tare-XXXXXX") {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string path(const std::string& name) const { return path_ + '/' + name; }
  // Returns its path.
  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

 private:
  std::string path_;
};

}  // namespace tare::test
