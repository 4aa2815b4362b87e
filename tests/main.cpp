#include <csignal>

#include <gmock/gmock.h>
#include <unistd.h>

#include "compiler/compiler_subprocess.h"
#include "support/subprocess.h"

namespace {

/// The helper of the Subprocess tests. Replies with its process ID and the request, unless told to crash or
/// hang.
launchscope::StringList echoRequest(launchscope::StringList request) {
    if (request == launchscope::StringList{"crash"}) std::abort();
    if (request == launchscope::StringList{"hang"}) pause();
    request.insert(request.begin(), std::to_string(getpid()));
    return request;
}

}  // namespace

int main(int argc, char** argv) {
    launchscope::compile::runIfCompilerHelper(argc, argv);
    if (argc == 2 && std::string_view(argv[1]) == "--echo-helper") launchscope::serveRequests(echoRequest);
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
