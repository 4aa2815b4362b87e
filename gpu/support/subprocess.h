#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "support/error.h"

namespace launchscope {

/// A request or a reply. Each string ends at its first null byte.
using StringList = std::vector<std::string>;

class SubprocessTimeout : public std::runtime_error {
public:
    SubprocessTimeout() : std::runtime_error("The helper process did not reply before the timeout.") {}
};

/// A helper process that replies to requests, and that may crash or be killed without harm to this one. It is
/// this executable, spawned with one argument, for which its main() must call serveRequests(). It starts with
/// the first request, and stays for later ones. Only one thread may use the object at a time.
class Subprocess {
public:
    explicit Subprocess(std::string argument) : argument_(std::move(argument)) {}
    ~Subprocess() { terminate(); }
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;

    /// Spawns the helper unless it is running, and does not wait for it. Throws InputError.
    void ensureRunning();

    /// Returns the reply, or nothing if the helper crashed. Throws Cancelled, SubprocessTimeout and
    /// InputError.
    std::optional<StringList> sendRequest(const StringList& request, const std::stop_token& stop,
                                          std::chrono::milliseconds timeout);

private:
    void terminate() noexcept;

    std::string argument_;
    int processId_ = -1;
    int socket_ = -1;
};

/// The helper's main loop. It exits when the parent closes the socket, or when `handleRequest` throws.
[[noreturn]] void serveRequests(const std::function<StringList(const StringList&)>& handleRequest) noexcept;

}  // namespace launchscope
