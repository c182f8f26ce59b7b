#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

// `./dev fuzz` names the target in the environment.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const target = std::getenv("FUZZ_TARGET");
  cutoffd::test::Fuzz(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
