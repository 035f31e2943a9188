// Looks a label up without its letter case, word by word or as a whole.
#include "runtime/tables/layout/totals_labels.h"

#include <algorithm>
#include <array>
#include <string>

#include "support/text/strings.h"

namespace tare::io {
namespace {

struct FigureWords {
  int figures;
  std::string_view words;
};

// A row of totals often has the average where a sum would make no sense, and so may match either.
constexpr auto kFigureWords = std::to_array<FigureWords>({
    {kSum | kMean,
     " total totals subtotal subtotals sum sums overall summe gesamt gesamtsumme insgesamt "
     "zwischensumme totaux somme totale totales somma suma soma totaal summa razem celkem toplam "
     "итого итог всего сумма разом 合计 总计 小计 合計 総計 總計 小計 計 합계 총계 σ "},
    {kMean,
     " average averages avg mean means durchschnitt mittelwert schnitt ø moyenne promedio media "
     "média gemiddelde średnia ortalama среднее средняя средний 平均 平均值 平均値 평균 "},
    {kMedian, " median médiane mediana медиана 中位数 中央値 "},
    {kLeast, " min minimum lowest минимум мин 最小 最小值 最小値 "},
    {kGreatest, " max maximum highest максимум макс 最大 最大值 最大値 "},
    {kCount, " count anzahl "},
});

// Labels that hardly any record has, unlike `Max` or `Soma`.
constexpr auto kPlainLabels = std::to_array<FigureWords>({
    {kSum,
     "|total|totals|grand "
     "total|subtotal|summe|gesamt|gesamtsumme|totaux|totale|totaal|итого|всего|合计|总计|合計|總計|"
     "합계|"},
    {kMean,
     "|average|averages|avg|durchschnitt|mittelwert|moyenne|promedio|среднее|平均|平均值|平均値|"
     "평균|"},
});

constexpr std::string_view kBetweenWords = " _-:.,()[]*=/";
constexpr size_t kLongestLabel = 80;

}  // namespace

int figures_named(std::string_view label) {
  if (label.size() > kLongestLabel) return 0;
  const std::string folded = fold_case(label);
  int figures = 0;
  for (size_t begin = 0; begin < folded.size();) {
    const size_t end = std::min(folded.find_first_of(kBetweenWords, begin), folded.size());
    const std::string word = ' ' + folded.substr(begin, end - begin) + ' ';
    for (const FigureWords& known : kFigureWords) {
      if (known.words.find(word) != std::string_view::npos) figures |= known.figures;
    }
    begin = end + 1;
  }
  return figures;
}

int figure_plainly_named(std::string_view label) {
  if (label.size() > kLongestLabel) return 0;
  const std::string whole =
      '|' + fold_case(label.substr(0, label.find_last_not_of(kBetweenWords) + 1)) + '|';
  for (const FigureWords& known : kPlainLabels) {
    if (known.words.find(whole) != std::string_view::npos) return known.figures;
  }
  return 0;
}

}  // namespace tare::io
