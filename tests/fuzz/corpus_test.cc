#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "daemon/small_file.h"
#include "tests/fuzz/targets.h"

BOOST_AUTO_TEST_SUITE(corpus_test)

BOOST_AUTO_TEST_CASE(every_seed_and_finding_is_read_or_refused) {
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(CUTOFFD_SOURCE_DIR "/tests/fuzz/corpus")) {
    if (!entry.is_regular_file()) continue;
    BOOST_TEST_INFO(entry.path());
    BOOST_CHECK_NO_THROW(cutoffd::test::Fuzz(entry.path().parent_path().filename().string(),
                                             cutoffd::ReadSmallFile(entry.path())));
  }
}

BOOST_AUTO_TEST_SUITE_END()
