#include <algorithm>
#include <chrono>
#include <mutex>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/os/system.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/store/cache_store.hpp"

namespace granary::cook {
namespace {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

// A transfer is on time if it takes no longer than this latency and this speed allow. The rest is lateness, and
// comes out of one allowance for the whole cook.
constexpr Seconds kLatency{0.3};
constexpr double kBytesPerSecond = 128 << 10;
constexpr Seconds kAllowance{3};
constexpr int kPollMilliseconds = 50;

struct Transfer {
  ByteView upload;
  size_t uploaded = 0;
  Bytes download;
  uint64_t max_size = 0;
  bool too_large = false;
};

size_t send_bytes(char* buffer, size_t /*one*/, size_t capacity, void* state) {
  auto& transfer = *static_cast<Transfer*>(state);
  const size_t count = std::min(capacity, transfer.upload.size() - transfer.uploaded);
  std::copy_n(transfer.upload.begin() + transfer.uploaded, count, buffer);
  transfer.uploaded += count;
  return count;
}

// A reused connection that turns out to be closed makes libcurl send the body again.
int rewind_bytes(void* state, curl_off_t offset, int /*origin*/) {
  static_cast<Transfer*>(state)->uploaded = offset;
  return CURL_SEEKFUNC_OK;
}

size_t receive_bytes(char* buffer, size_t /*one*/, size_t count, void* state) {
  auto& transfer = *static_cast<Transfer*>(state);
  transfer.too_large = transfer.download.size() + count > transfer.max_size;
  if (transfer.too_large) return 0;
  transfer.download.insert(transfer.download.end(), buffer, buffer + count);
  return count;
}

// One connection, kept open from transfer to transfer. The multi handle lets the waiting be done in short steps.
struct Connection {
  CURLM* multi = curl_multi_init();
  CURL* easy = curl_easy_init();

  ~Connection() {
    curl_easy_cleanup(easy);
    curl_multi_cleanup(multi);
  }
};

std::string without_credentials(const std::string& url) {
  const size_t host = url.find("://") + 3;
  const size_t at = url.rfind('@');
  return at == std::string::npos ? url : url.substr(0, host) + url.substr(at + 1);
}

class HttpStore final : public CacheStore {
 public:
  HttpStore(std::string url, const std::string& token, std::string certificates)
      : url_(std::move(url)), certificates_(std::move(certificates)) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    while (url_.ends_with('/') && !url_.ends_with("://")) url_.pop_back();
    headers_ = curl_slist_append(headers_, "Expect:");  // Saves a round trip on each upload.
    if (!token.empty()) headers_ = curl_slist_append(headers_, ("Authorization: Bearer " + token).c_str());
  }

  ~HttpStore() override {
    idle_.clear();
    curl_slist_free_all(headers_);
  }

  std::string address() const override { return without_credentials(url_); }

  Result<std::optional<Bytes>> get(const std::string& item, uint64_t max_size) override {
    Transfer transfer{.max_size = max_size};
    GRANARY_TRY(const long status, perform(item, transfer, false));
    if (status == 404) return std::nullopt;
    if (status != 200) return give_up(fmt::format("the server answered {} to a download", status));
    if (transfer.too_large) return fail(kCacheFault, "{} is larger than it should be", item);
    return std::move(transfer.download);
  }

  Result<> put(const std::string& item, ByteView bytes) override {
    if (refuses_uploads_) return fail(kCacheFault, "the server refuses uploads");
    Transfer transfer{.upload = bytes, .max_size = 1 << 16};
    GRANARY_TRY(const long status, perform(item, transfer, true));
    if (status / 100 == 2) return {};
    if (status != 413) refuses_uploads_ = true;  // 413 is about this item's size alone.
    return fail(kCacheFault, "the server answered {} to an upload", status);
  }

 private:
  Failure give_up(const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    if (fault_.empty()) fault_ = reason;
    return fail(kCacheFault, "{}", fault_);
  }

  void describe(CURL* easy, const std::string& item, Transfer& transfer, bool uploading) const {
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_URL, join_name(url_, item).c_str());
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers_);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // Never wait for a name look-up that hangs.
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 256L << 10);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_bytes);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer);
    if (!certificates_.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, certificates_.c_str());
    if (!uploading) return;
    curl_easy_setopt(easy, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(easy, CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(transfer.upload.size()));
    curl_easy_setopt(easy, CURLOPT_READFUNCTION, send_bytes);
    curl_easy_setopt(easy, CURLOPT_READDATA, &transfer);
    curl_easy_setopt(easy, CURLOPT_SEEKFUNCTION, rewind_bytes);
    curl_easy_setopt(easy, CURLOPT_SEEKDATA, &transfer);
  }

  // Charges the time since `late_since`, unless a transfer on another thread has paid for it. Whether to go on.
  bool charge(Clock::time_point late_since) {
    const std::scoped_lock lock(mutex_);
    const auto now = Clock::now();
    if (late_since < now) {
      lateness_ += now - std::max(late_since, charged_until_);
      charged_until_ = now;
    }
    return fault_.empty() && lateness_ < kAllowance;
  }

  CURLcode run(Connection& connection, const Transfer& transfer) {
    const auto start = Clock::now();
    auto last_progress = start;
    size_t moved = 0;
    while (true) {
      int running = 0;
      curl_multi_perform(connection.multi, &running);
      const size_t now_moved = transfer.uploaded + transfer.download.size();
      // A fast start earns no right to stall later.
      const auto due = std::min(start + Seconds(now_moved / kBytesPerSecond), last_progress + Seconds(1)) + kLatency;
      const bool in_time = charge(std::chrono::time_point_cast<Clock::duration>(due));
      if (std::exchange(moved, now_moved) != now_moved) last_progress = Clock::now();
      if (running == 0) break;
      if (!in_time) return CURLE_OPERATION_TIMEDOUT;
      curl_multi_poll(connection.multi, nullptr, 0, kPollMilliseconds, nullptr);
    }
    int left = 0;
    const CURLMsg* message = curl_multi_info_read(connection.multi, &left);
    return message != nullptr ? message->data.result : CURLE_FAILED_INIT;
  }

  Result<std::unique_ptr<Connection>> take_connection() {
    const std::scoped_lock lock(mutex_);
    if (!fault_.empty()) return fail(kCacheFault, "{}", fault_);
    if (idle_.empty()) return std::make_unique<Connection>();
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  // The status that the server gave.
  Result<long> perform(const std::string& item, Transfer& transfer, bool uploading) {
    GRANARY_TRY(std::unique_ptr<Connection> connection, take_connection());
    describe(connection->easy, item, transfer, uploading);
    curl_multi_add_handle(connection->multi, connection->easy);
    const CURLcode code = run(*connection, transfer);
    long status = 0;
    curl_easy_getinfo(connection->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_multi_remove_handle(connection->multi, connection->easy);
    if (code == CURLE_OPERATION_TIMEDOUT) return give_up("the server is too slow");
    if (code != CURLE_OK && !transfer.too_large) return give_up(curl_easy_strerror(code));
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
    return status;
  }

  std::string url_;
  std::string certificates_;
  curl_slist* headers_ = nullptr;
  std::atomic<bool> refuses_uploads_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::string fault_;
  Seconds lateness_{0};
  Clock::time_point charged_until_;
};

}  // namespace

std::unique_ptr<CacheStore> open_http_store(std::string url, const std::string& token, std::string certificates) {
  // The place compiled into libcurl is that of the machine that built it.
  if (certificates.empty()) certificates = os::certificate_file();
  return std::make_unique<HttpStore>(std::move(url), token, std::move(certificates));
}

}  // namespace granary::cook
