#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cutoffd {

// Aligned columns for a terminal. The first row is the heading.
class TextTable {
 public:
  // The first `text_columns` are aligned left, and the rest right.
  TextTable(std::vector<std::string> heading, size_t text_columns);

  void Add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  // With a blank line above it. Nothing, if it has only its heading.
  [[nodiscard]] std::string Render() const;

 private:
  std::vector<std::vector<std::string>> rows_;
  size_t text_columns_;
};

// Each gives "-" for what is undefined.
[[nodiscard]] std::string Decimals(std::optional<double> value, int decimals = 4);
[[nodiscard]] std::string Percent(std::optional<double> share);
// A count, weighted count or cost: whole if it is, or else to two decimals.
[[nodiscard]] std::string Quantity(std::optional<double> value);

}  // namespace cutoffd
