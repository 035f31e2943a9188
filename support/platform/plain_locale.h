// Keeps a host's locale from changing what Tare does.
#pragma once

namespace tare {

// While it lives, the calling thread is in the "C" locale. Other threads keep their own.
class PlainLocale {
 public:
  PlainLocale();
  ~PlainLocale();
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

 private:
  void* before_;
};

}  // namespace tare
