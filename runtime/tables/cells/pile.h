// Room for values whose number is not known until they have been written.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

namespace tare::io {

// A growing array that, unlike a vector, lets a tight loop write past its end and count later.
template <class T>
class Pile {
 public:
  // Where up to `count` more items may be written.
  [[gnu::always_inline]] T* room(size_t count) {
    if (size_ + count > capacity_) grow(2 * (size_ + count));
    return items_.get() + size_;
  }
  void advance(size_t count) { size_ += count; }
  [[gnu::always_inline]] void push(T item) {
    *room(1) = item;
    ++size_;
  }
  void append(std::span<const T> items) {
    std::copy_n(items.data(), items.size(), room(items.size()));
    size_ += items.size();
  }
  void clear() { size_ = 0; }
  size_t size() const { return size_; }
  std::span<const T> span() const { return {items_.get(), size_}; }

 private:
  [[gnu::noinline]] void grow(size_t capacity) {
    auto larger = std::make_unique_for_overwrite<T[]>(capacity);
    std::copy_n(items_.get(), size_, larger.get());
    items_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<T[]> items_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace tare::io
