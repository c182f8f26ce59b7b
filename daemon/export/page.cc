#include "daemon/export/page.h"

#include <absl/strings/str_replace.h>

namespace cutoffd {

std::string Page(std::string_view saved_json) {
  constexpr std::string_view kPlace = "/*DOCUMENT*/";
  std::string page =
#include "web/page.inc"
      ;
  // In JSON it can only stand in a string, where "</script>" would end the element.
  return page.replace(page.find(kPlace), kPlace.size(),
                      absl::StrReplaceAll(std::string(saved_json), {{"<", "\\u003c"}}));
}

}  // namespace cutoffd
