#pragma once

#include <fcntl.h>
#include <unistd.h>

namespace launchscope::cuda {

/// Discards standard output during its lifetime. The driver writes a kernel's printf output there for every
/// timing sample.
class StdoutSuppressor {
public:
    StdoutSuppressor() { redirectTo(open("/dev/null", O_WRONLY | O_CLOEXEC)); }
    ~StdoutSuppressor() { redirectTo(saved_); }
    StdoutSuppressor(const StdoutSuppressor&) = delete;
    StdoutSuppressor& operator=(const StdoutSuppressor&) = delete;

private:
    static void redirectTo(int descriptor) {
        std::fflush(stdout);
        dup2(descriptor, fileno(stdout));
        close(descriptor);
    }

    int saved_ = dup(fileno(stdout));
};

}  // namespace launchscope::cuda
