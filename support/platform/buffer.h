// A fixed array of plain values that starts as zeros and costs nothing until it is touched.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

namespace tare {

// Zeroed and aligned for any vector. Throws `std::bad_alloc`.
void* allocate_zeroed(size_t bytes);
void release_zeroed(void* memory, size_t bytes) noexcept;

// An allocated buffer always has room for one item, so a kernel can read row 0 of an empty table.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size)
      : size_(size), bytes_(bytes_for(size)), items_(static_cast<T*>(allocate_zeroed(bytes_))) {}
  explicit Buffer(std::span<const T> items) : Buffer(items.size()) {
    std::copy(items.begin(), items.end(), items_);
  }
  // Over someone else's items, which must outlive it, and which its holder must never write to.
  static Buffer borrowing(std::span<const T> items) {
    if (items.empty()) return Buffer(0);
    Buffer buffer;
    buffer.size_ = items.size();
    buffer.items_ = const_cast<T*>(items.data());
    return buffer;
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (bytes_ != 0) release_zeroed(items_, bytes_);
  }

  T* data() { return items_; }
  const T* data() const { return items_; }
  size_t size() const { return size_; }
  bool allocated() const { return items_ != nullptr; }
  bool borrowed() const { return items_ != nullptr && bytes_ == 0; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  std::span<T> span() { return {items_, size_}; }
  std::span<const T> span() const { return {items_, size_}; }
  void shrink(size_t size) { size_ = std::min(size_, size); }

 private:
  // With 32 bits of address, a list within the limits can have more bytes than can be counted.
  static size_t bytes_for(size_t size) {
    if (size > PTRDIFF_MAX / sizeof(T)) throw std::bad_alloc();
    return std::max<size_t>(size * sizeof(T), sizeof(double));
  }

  void swap(Buffer& other) noexcept {
    std::swap(size_, other.size_);
    std::swap(bytes_, other.bytes_);
    std::swap(items_, other.items_);
  }

  size_t size_ = 0;
  size_t bytes_ = 0;  // owned
  T* items_ = nullptr;
};

}  // namespace tare
