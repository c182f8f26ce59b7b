#include "daemon/text/text_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cutoffd {

TextTable::TextTable(std::vector<std::string> heading, size_t text_columns)
    : rows_{std::move(heading)}, text_columns_(text_columns) {}

std::string TextTable::Render() const {
  if (rows_.size() == 1) return "";
  std::vector<size_t> widths(rows_[0].size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string out = "\n";
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      out += i < text_columns_ ? fmt::format("{:<{}}  ", row[i], widths[i])
                               : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    out.resize(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::string Decimals(std::optional<double> value, int decimals) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string Percent(std::optional<double> share) {
  if (!share) return "-";
  // Two significant digits at least, since fraud rates are small.
  return *share != 0 && std::abs(*share) < 1e-3 ? fmt::format("{:.2g}%", 100 * *share)
                                                : fmt::format("{:.2f}%", 100 * *share);
}

std::string Quantity(std::optional<double> value) {
  return Decimals(value, value && *value == std::floor(*value) ? 0 : 2);
}

}  // namespace cutoffd
