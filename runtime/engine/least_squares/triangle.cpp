// Folds rows into the triangle a few at a time, by Householder reflections that stay in the cache.
#include "runtime/engine/least_squares/triangle.h"

namespace tare::fit {
namespace {

constexpr size_t kPanel = 256;

// `panel` holds `width` columns of `rows` each, and is used up.
void fold(Column& triangle, size_t width, double* panel, size_t rows) {
  for (size_t j = 0; j < width; ++j) {
    const double* pivot = panel + j * rows;
    const double below = sum_range(0, rows, [&](size_t i) { return square(pivot[i]); });
    if (below < std::numeric_limits<double>::min()) continue;
    double& diagonal = triangle[j * width + j];
    const double whole = std::copysign(std::sqrt(square(diagonal) + below), diagonal);
    const double head = diagonal + whole;
    diagonal = -whole;
    for (size_t k = j + 1; k < width; ++k) {
      double* other = panel + k * rows;
      double& top = triangle[k * width + j];
      const double overlap = sum_range(0, rows, [&](size_t i) { return pivot[i] * other[i]; });
      const double share = (top + overlap / head) / whole;
      top -= share * head;
      for (size_t i = 0; i < rows; ++i) other[i] -= share * pivot[i];
    }
  }
}

void weigh(const Loss& loss, size_t first, size_t width, double* panel, size_t rows) {
  double* residuals = panel + (width - 1) * rows;
  for (size_t i = 0; i < rows; ++i) {
    const Loss::Weighted row = loss.weighted(first + i, residuals[i]);
    residuals[i] = row.residual;
    for (size_t j = 0; j + 1 < width; ++j) panel[j * rows + i] *= row.weight;
  }
}

}  // namespace

Column reduce_to_triangle(Workers& workers, const std::vector<Column>& slopes,
                          const Column& residuals, const Loss& loss) {
  const size_t width = slopes.size() + 1;
  Column whole(width * width);
  std::vector<Column> parts(block_count(residuals.size()), whole);
  for_blocks(workers, residuals.size(), [&](size_t begin, size_t end) {
    Column panel(width * std::min(kPanel, end - begin));
    for (size_t first = begin; first < end; first += kPanel) {
      const size_t rows = std::min(kPanel, end - first);
      for (size_t j = 0; j < width; ++j) {
        const Column& column = j < slopes.size() ? slopes[j] : residuals;
        std::copy_n(&column[first], rows, &panel[j * rows]);
      }
      if (!loss.squared()) weigh(loss, first, width, panel.data(), rows);
      fold(parts[begin / kBlock], width, panel.data(), rows);
    }
  });
  for (Column& part : parts) fold(whole, width, part.data(), width);
  return whole;
}

}  // namespace tare::fit
