#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <thread>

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
// The system takes about this much of an upload at once, and then shows no progress while it sends that.
constexpr size_t kMaxBuffered = 4 << 20;

// A request to a busy server is repeated after each of these pauses, while the cook's allowance for them lasts.
constexpr std::array kPauses{Seconds(0.05), Seconds(0.2)};
constexpr Seconds kPauseAllowance{2};

// The status of an upload that the server ended without an answer, as it may one that it finds too large.
constexpr long kCutOff = 0;

// bazel-remote answers 507 while its uploads outrun its trimming.
bool is_busy(long status) { return status == 429 || status == 502 || status == 503 || status == 504 || status == 507; }
// bazel-remote answers 400 to an item that is too large, and nginx 413.
bool is_about_the_item(long status) { return status == 400 || status == 413; }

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
  HttpStore(std::string url, ServerAccess access) : url_(std::move(url)), access_(std::move(access)) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    while (url_.ends_with('/') && !url_.ends_with("://")) url_.pop_back();
    headers_ = curl_slist_append(headers_, "Expect:");  // Saves a round trip on each upload.
    if (sends_token()) headers_ = curl_slist_append(headers_, ("Authorization: Bearer " + access_.token).c_str());
  }

  ~HttpStore() override {
    idle_.clear();
    curl_slist_free_all(headers_);
  }

  std::string address() const override { return without_credentials(url_); }

  Result<std::optional<Bytes>> get(const std::string& item, uint64_t max_size) override {
    Transfer transfer{.max_size = max_size};
    GRANARY_TRY(const long status, perform_patiently(item, transfer, false));
    if (status == 404) return std::nullopt;
    if (is_busy(status)) return fail(kCacheFault, "{}", describe_refusal(status, "a download"));
    if (status != 200) return give_up(describe_refusal(status, "a download"));
    if (transfer.too_large) return fail(kCacheFault, "{} is larger than it should be", item);
    return std::move(transfer.download);
  }

  Result<> put(const std::string& item, ByteView bytes) override {
    if (!CacheStore::takes_uploads()) return fail(kCacheFault, "the server refuses uploads");
    Transfer transfer{.upload = bytes, .max_size = 1 << 16};
    GRANARY_TRY(const long status, perform_patiently(item, transfer, true));
    if (status / 100 == 2) {
      count_success();
      return {};
    }
    if (!is_busy(status) && !is_about_the_item(status)) count_refusal();
    return fail(kCacheFault, "{}", describe_refusal(status, fmt::format("an upload of {} bytes", bytes.size())));
  }

  bool takes_uploads() const override {
    const std::scoped_lock lock(mutex_);
    return fault_.empty() && CacheStore::takes_uploads();
  }

 private:
  bool sends_token() const { return !access_.token.empty() && access_.password.empty() && address() == url_; }

  std::string describe_refusal(long status, std::string_view request) const {
    if (status == kCutOff) return fmt::format("the server cut off {}", request);
    std::string_view hint;
    if (status == 401) hint = "; it wants another password or token";
    if (status == 401 && sends_token()) {
      hint = "; check the token, or if it takes passwords set GRANARY_CACHE_USER and GRANARY_CACHE_PASSWORD";
    }
    return fmt::format("the server answered {} to {}{}", status, request, hint);
  }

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
    if (!access_.certificates.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, access_.certificates.c_str());
    if (!access_.password.empty()) {
      curl_easy_setopt(easy, CURLOPT_USERNAME, access_.user.c_str());
      curl_easy_setopt(easy, CURLOPT_PASSWORD, access_.password.c_str());
    }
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

  // Transfers share one line, so the bytes of all of them count towards the speed of each.
  CURLcode run(Connection& connection, const Transfer& transfer) {
    const auto time_for = [](uint64_t bytes) { return Seconds(static_cast<double>(bytes) / kBytesPerSecond); };
    const auto start = Clock::now() + time_for(buffered_);
    const uint64_t moved_before = moved_;
    auto last_progress = Clock::now();
    size_t moved = 0;
    size_t buffered = 0;
    int running = 1;
    for (bool in_time = true; running != 0 && in_time;) {
      curl_multi_perform(connection.multi, &running);
      const size_t more = std::max(transfer.uploaded + transfer.download.size(), moved) - moved;
      const size_t more_buffered = std::max(std::min(transfer.uploaded, kMaxBuffered), buffered) - buffered;
      moved += more;
      moved_ += more;
      buffered += more_buffered;
      buffered_ += more_buffered;
      // A fast start earns no right to stall later.
      const auto due =
          std::min(start + time_for(moved_ - moved_before), last_progress + Seconds(1) + time_for(buffered_));
      in_time = charge(std::chrono::time_point_cast<Clock::duration>(due + kLatency));
      if (more != 0) last_progress = Clock::now();
      if (running != 0 && in_time) curl_multi_poll(connection.multi, nullptr, 0, kPollMilliseconds, nullptr);
    }
    buffered_ -= buffered;
    if (running != 0) return CURLE_OPERATION_TIMEDOUT;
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
    const bool is_cut_off = uploading && (code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR ||
                                          code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE);
    if (is_cut_off) return status >= 400 ? status : kCutOff;
    if (code != CURLE_OK && !transfer.too_large) return give_up(curl_easy_strerror(code));
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
    return status;
  }

  bool take_pause(Seconds pause) {
    const std::scoped_lock lock(mutex_);
    paused_ += pause;
    return paused_ <= kPauseAllowance;
  }

  Result<long> perform_patiently(const std::string& item, Transfer& transfer, bool uploading) {
    const Transfer fresh = transfer;
    for (const Seconds pause : kPauses) {
      GRANARY_TRY(const long status, perform(item, transfer, uploading));
      if (!is_busy(status) || !take_pause(pause)) return status;
      std::this_thread::sleep_for(pause);
      transfer = fresh;
    }
    return perform(item, transfer, uploading);
  }

  std::string url_;
  ServerAccess access_;
  curl_slist* headers_ = nullptr;
  std::atomic<uint64_t> moved_ = 0;     // By all transfers so far.
  std::atomic<uint64_t> buffered_ = 0;  // What the uploads under way may have waiting in buffers.
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::string fault_;
  Seconds lateness_{0};
  Seconds paused_{0};
  Clock::time_point charged_until_;
};

}  // namespace

std::unique_ptr<CacheStore> open_http_store(std::string url, ServerAccess access) {
  // The place compiled into libcurl is that of the machine that built it.
  if (access.certificates.empty()) access.certificates = os::certificate_file();
  return std::make_unique<HttpStore>(std::move(url), std::move(access));
}

}  // namespace granary::cook
