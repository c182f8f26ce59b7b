#include "daemon/http/server.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <deque>
#include <thread>

#include "daemon/log.h"

namespace cutoffd::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr size_t kMaxConnections = 128;
constexpr auto kDeadline = std::chrono::seconds(30);

// One request and its response. Beast limits the header to 8 KiB, and refuses any body.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const Handler& handler)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor(), kDeadline),
        handler_(&handler) {}

  void Start() {
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error) self->Close();
    });
    beast::async_read_header(
        socket_, buffer_, parser_, [self = shared_from_this()](error_code error, size_t) {
          self->Respond(error ? Response{.status = 400, .body = "Bad request.\n"} : self->Answer());
        });
  }

  void Close() {
    error_code ignored;
    socket_.close(ignored);
  }

 private:
  Response Answer() {
    const auto& request = parser_.get();
    if (request.method() != beast::verb::get && request.method() != beast::verb::head) {
      response_.set(beast::field::allow, "GET, HEAD");
      return {.status = 405, .body = "Only GET and HEAD are served.\n"};
    }
    try {
      return (*handler_)({request.target().data(), request.target().size()});
    } catch (const std::exception& failure) {
      log::Error("cannot answer an HTTP request: {}", failure.what());
      return {.status = 500, .body = "The log has the cause.\n"};
    }
  }

  void Respond(Response answer) {
    response_.result(answer.status);
    response_.set(beast::field::content_type, answer.content_type);
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(false);
    response_.content_length(answer.body.size());
    if (parser_.get().method() != beast::verb::head) response_.body() = std::move(answer.body);
    beast::async_write(socket_, response_, [self = shared_from_this()](error_code, size_t) {});
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  const Handler* handler_;
  boost::beast::flat_buffer buffer_;
  beast::request_parser<beast::empty_body> parser_;
  beast::response<beast::string_body> response_;
};

}  // namespace

class Server::Impl {
 public:
  Impl(const Address& address, Handler handler) : handler_(std::move(handler)) {
    try {
      const auto endpoints =
          tcp::resolver(context_).resolve(address.host, std::to_string(address.port));
      acceptor_ = tcp::acceptor(context_, endpoints.begin()->endpoint());
    } catch (const boost::system::system_error& failure) {
      throw std::runtime_error(fmt::format("cannot listen on {}:{}: {}", address.host, address.port,
                                           failure.code().message()));
    }
    const tcp::endpoint local = acceptor_.local_endpoint();
    const std::string host = local.address().to_string();
    url_ = fmt::format("http://{}:{}", local.address().is_v6() ? '[' + host + ']' : host,
                       local.port());
    Accept();
    thread_ = std::jthread([this] { context_.run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() { context_.stop(); }

  [[nodiscard]] const std::string& Url() const { return url_; }

 private:
  void Accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) {
        Admit(std::make_shared<Connection>(std::move(socket), handler_));
        return Accept();
      }
      // Most likely out of file descriptors. Trying again at once would spin.
      pause_.expires_after(std::chrono::milliseconds(100));
      pause_.async_wait([this](error_code) { Accept(); });
    });
  }

  // The oldest connection makes room, so that idle clients cannot keep a scraper out.
  void Admit(const std::shared_ptr<Connection>& connection) {
    std::erase_if(open_, [](const auto& weak) { return weak.expired(); });
    if (open_.size() == kMaxConnections) {
      open_.front().lock()->Close();
      open_.pop_front();
    }
    open_.push_back(connection);
    connection->Start();
  }

  Handler handler_;
  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  std::deque<std::weak_ptr<Connection>> open_;
  std::string url_;
  std::jthread thread_;
};

Server::Server(const Address& address, Handler handler)
    : impl_(std::make_unique<Impl>(address, std::move(handler))) {}

Server::~Server() = default;

std::string Server::Url() const { return impl_->Url(); }

}  // namespace cutoffd::http
