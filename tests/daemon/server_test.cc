#include "daemon/http/server.h"

#include <arpa/inet.h>
#include <boost/test/unit_test.hpp>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <vector>

namespace cutoffd::test {
namespace {

// It only keeps a failure from hanging.
constexpr std::chrono::milliseconds kPatience = std::chrono::seconds(20);

// Returns the socket that the answer will come on.
int Ask(const http::Server& server, const std::string& target) {
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(Address::Parse(server.Url()).value().port),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  BOOST_REQUIRE(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0);
  const std::string request = "GET " + target + " HTTP/1.1\r\n\r\n";
  BOOST_REQUIRE(write(client, request.data(), request.size()) == std::ssize(request));
  return client;
}

std::string StatusOf(int client) {
  std::string start(std::string_view("HTTP/1.1 200").size(), ' ');
  recv(client, start.data(), start.size(), MSG_WAITALL);
  close(client);
  return start.substr(start.size() - 3);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(server_test)

BOOST_AUTO_TEST_CASE(slow_questions_wait_up_to_a_limit_and_never_hold_up_a_scrape) {
  std::promise<void> release;
  const std::future<void> released = release.get_future();
  const auto give_up = std::chrono::steady_clock::now() + kPatience;
  const http::Server server(
      {.port = 0}, http::Access(AccessSettings()),
      [&](std::string_view target) {
        const bool stuck =
            target == "/slow" && released.wait_until(give_up) == std::future_status::timeout;
        return http::Response{.status = stuck ? 504U : 200U};
      },
      [](std::string_view target) { return target == "/slow"; });

  std::vector<pollfd> questions(17);
  for (pollfd& question : questions) question = {.fd = Ask(server, "/slow"), .events = POLLIN};
  BOOST_TEST(poll(questions.data(), questions.size(), static_cast<int>(kPatience.count())) == 1);
  BOOST_TEST(StatusOf(Ask(server, "/metrics")) == "200");

  release.set_value();
  for (const pollfd& question : questions)
    BOOST_TEST(StatusOf(question.fd) == (question.revents != 0 ? "503" : "200"));
  BOOST_TEST(StatusOf(Ask(server, "/slow")) == "200");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
