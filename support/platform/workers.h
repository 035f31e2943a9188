// Spreads numbered tasks over threads, which start only when first needed.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tare {

class Workers {
 public:
  using Task = std::function<void(size_t task, int worker)>;

  // 0 is one for each core that this process may use.
  explicit Workers(int threads = 0);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  int size() const { return size_; }

  // Runs tasks 0 to `count - 1`, started in that order; the caller is worker 0. If one throws, no
  // more start and the exception is thrown here. A call from inside a task runs on its own thread,
  // as worker 0.
  void run(size_t count, const Task& task);

 private:
  void serve(int worker);
  void take_tasks(int worker);

  int size_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  const Task* task_ = nullptr;
  size_t count_ = 0;
  std::exception_ptr failure_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> round_ = 0;
  std::atomic<int> helping_ = 0;
  std::atomic<bool> busy_ = false;
  bool closing_ = false;
};

}  // namespace tare
