#include "daemon/http/server.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include "daemon/log.h"

namespace cutoffd::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr size_t kMaxConnections = 512;
// A connection that is not this quiet keeps its place, so that its request has time to come.
constexpr auto kGrace = std::chrono::seconds(1);
constexpr size_t kAnswersAlwaysHeld = 4;
constexpr size_t kMaxBytesHeld = 64 << 20;
constexpr size_t kMaxSlowRequests = 16;
constexpr auto kDeadline = std::chrono::seconds(30);

// Runs the handler, on the server's thread or in the slow lane.
class Dispatcher {
 public:
  Dispatcher(asio::io_context& context, Handler handler, TargetTest is_slow)
      : context_(&context), handler_(std::move(handler)), is_slow_(is_slow) {}

  // Calls `respond` on the server's thread.
  void Dispatch(std::string target, std::function<void(Response)> respond) {
    if (!is_slow_(target)) return respond(Handle(target));
    if (waiting_ == kMaxSlowRequests) {
      return respond({.status = 503, .body = "Too many such requests are waiting; try again.\n"});
    }
    ++waiting_;
    asio::post(
        slow_lane_, [this, target = std::move(target), respond = std::move(respond)]() mutable {
          asio::post(*context_,
                     [this, response = Handle(target), respond = std::move(respond)]() mutable {
                       --waiting_;
                       respond(std::move(response));
                     });
        });
  }

 private:
  Response Handle(std::string_view target) try {
    return handler_(target);
  } catch (const std::exception& failure) {
    log::Error("cannot answer an HTTP request: {}", failure.what());
    return {.status = 500, .body = "The log has the cause.\n"};
  }

  asio::io_context* context_;
  Handler handler_;
  TargetTest is_slow_;
  size_t waiting_ = 0;
  asio::thread_pool slow_lane_{1};
};

// One request and its response. Beast limits the header to 8 KiB, and refuses any body.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Access access, Dispatcher& dispatcher,
             std::function<void()> responding)
      : socket_(std::move(socket)),
        access_(std::move(access)),
        responding_(std::move(responding)),
        deadline_(socket_.get_executor(), kDeadline),
        dispatcher_(&dispatcher) {}

  void Start() {
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error) self->Close();
    });
    if (access_.Tls() == nullptr) return Read();
    SSL_CTX_up_ref(access_.Tls());
    asio::ssl::context context(access_.Tls());
    tls_.emplace(socket_, context)
        .async_handshake(asio::ssl::stream_base::server,
                         [self = shared_from_this()](error_code error) {
                           if (!error) self->Read();
                         });
  }

  [[nodiscard]] bool IsOpen() const { return socket_.is_open(); }
  [[nodiscard]] size_t BytesHeld() const { return response_.body().size(); }
  // When it was accepted, or last took some of its answer. Never, while it waits for us.
  [[nodiscard]] Clock::time_point QuietSince() const { return quiet_since_; }

  void Close() {
    error_code ignored;
    socket_.close(ignored);
  }

 private:
  void OnStream(const auto& operation) { tls_ ? operation(*tls_) : operation(socket_); }

  void Read() {
    const std::function<void(error_code, size_t)> answer =
        [self = shared_from_this()](error_code error, size_t) { self->Answer(error); };
    OnStream([&](auto& stream) { beast::async_read_header(stream, buffer_, parser_, answer); });
  }

  void Answer(error_code error) {
    if (error) return Respond({.status = 400, .body = "Bad request.\n"});
    const auto& request = parser_.get();
    if (!access_.Admits(request.target(), request[beast::field::authorization])) {
      response_.set(beast::field::www_authenticate, access_.Challenge());
      return Respond({.status = 401, .body = "This needs a login.\n"});
    }
    if (request.method() != beast::verb::get && request.method() != beast::verb::head) {
      response_.set(beast::field::allow, "GET, HEAD");
      return Respond({.status = 405, .body = "Only GET and HEAD are served.\n"});
    }
    quiet_since_ = Clock::time_point::max();
    dispatcher_->Dispatch(
        std::string(request.target()),
        [self = shared_from_this()](Response answer) { self->Respond(std::move(answer)); });
  }

  void Respond(Response answer) {
    response_.result(answer.status);
    response_.set(beast::field::content_type, answer.content_type);
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set(beast::field::cache_control, "no-store");
    response_.keep_alive(false);
    response_.content_length(answer.body.size());
    if (parser_.get().method() != beast::verb::head) response_.body() = std::move(answer.body);
    Write();
    responding_();
  }

  void Write() {
    quiet_since_ = Clock::now();
    const std::function<void(error_code, size_t)> go_on = [self = shared_from_this()](
                                                              error_code error, size_t) {
      if (!error && !self->serializer_.is_done()) self->Write();
    };
    OnStream([&](auto& stream) { beast::async_write_some(stream, serializer_, go_on); });
  }

  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  Access access_;
  std::function<void()> responding_;
  asio::steady_timer deadline_;
  Dispatcher* dispatcher_;
  boost::beast::flat_buffer buffer_;
  beast::request_parser<beast::empty_body> parser_;
  beast::response<beast::string_body> response_;
  beast::response_serializer<beast::string_body> serializer_{response_};
  Clock::time_point quiet_since_ = Clock::now();
};

}  // namespace

class Server::Impl {
 public:
  Impl(const Address& address, Access access, Handler handler, TargetTest is_slow)
      : access_(std::move(access)), dispatcher_(context_, std::move(handler), is_slow) {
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
    if (!local.address().is_loopback() && access_.IsOpen()) {
      log::Warning("anyone who reaches {} can read the thresholds; see `http.bearer_token_file`",
                   host);
    }
    url_ = fmt::format("{}://{}:{}", access_.Tls() != nullptr ? "https" : "http",
                       local.address().is_v6() ? '[' + host + ']' : host, local.port());
    Accept();
    thread_ = std::jthread([this] { context_.run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() { context_.stop(); }

  [[nodiscard]] const std::string& Url() const { return url_; }
  void SetAccess(Access access) {
    asio::post(context_, [this, next = std::move(access)] { access_ = next; });
  }

 private:
  // The quietest last.
  std::vector<std::shared_ptr<Connection>> Open() {
    std::vector<std::shared_ptr<Connection>> open;
    std::erase_if(open_, [&](const auto& weak) {
      const auto connection = weak.lock();
      if (!connection || !connection->IsOpen()) return true;
      open.push_back(connection);
      return false;
    });
    std::ranges::sort(open, std::greater(), &Connection::QuietSince);
    return open;
  }

  void Accept() {
    if (const auto open = Open(); open.size() >= kMaxConnections) {
      // The quietest makes room, so that idle clients cannot keep a scraper out.
      if (open.back()->QuietSince() > Clock::now() - kGrace) return AcceptLater();
      open.back()->Close();
    }
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      // Most likely out of file descriptors. Trying again at once would spin.
      if (error) return AcceptLater();
      const auto connection =
          std::make_shared<Connection>(std::move(socket), access_, dispatcher_, [this] { Shed(); });
      open_.push_back(connection);
      connection->Start();
      Accept();
    });
  }

  void AcceptLater() {
    pause_.expires_after(std::chrono::milliseconds(50));
    pause_.async_wait([this](error_code) { Accept(); });
  }

  // Clients that do not read their answers must not hold much memory.
  void Shed() {
    size_t bytes = 0;
    size_t answers = 0;
    for (const auto& connection : Open()) {
      if (connection->BytesHeld() == 0) continue;
      if (++answers > kAnswersAlwaysHeld && bytes > kMaxBytesHeld) connection->Close();
      bytes += connection->BytesHeld();
    }
  }

  asio::io_context context_;
  Access access_;
  Dispatcher dispatcher_;
  tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  std::vector<std::weak_ptr<Connection>> open_;
  std::string url_;
  std::jthread thread_;
};

Server::Server(const Address& address, Access access, Handler handler, TargetTest is_slow)
    : impl_(std::make_unique<Impl>(address, std::move(access), std::move(handler), is_slow)) {}

Server::~Server() = default;

void Server::SetAccess(Access access) { impl_->SetAccess(std::move(access)); }

std::string Server::Url() const { return impl_->Url(); }

}  // namespace cutoffd::http
