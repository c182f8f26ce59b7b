#pragma once

#include <string>
#include <string_view>

namespace cutoffd {

// The form in which a record's values are compared with the config's: lower case, and "1.0" or
// "1,0" as "1".
[[nodiscard]] std::string Comparable(std::string_view value);

}  // namespace cutoffd
