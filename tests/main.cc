#define BOOST_TEST_MODULE cutoffd
#include <boost/test/unit_test.hpp>
