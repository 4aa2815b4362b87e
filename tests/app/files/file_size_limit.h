#pragma once

#include <csignal>

#include <sys/resource.h>

namespace launchscope {

/// While it lives, a write past `byteCount` bytes of any file fails, as on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t byteCount) {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &previous_);
        const rlimit limit{byteCount, previous_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &previous_); }

private:
    rlimit previous_{};
};

}  // namespace launchscope
