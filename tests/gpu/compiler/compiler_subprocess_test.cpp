#include "compiler/compiler_subprocess.h"

#include <gmock/gmock.h>

namespace launchscope::compile {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const Source kWithAWarning{.text = "__global__ void k(int* out) { int unused; *out = 1; }", .kernels = {"k"}};

TEST(CompilerSubprocess, MatchesInProcessCompilation) {
    const Ptx inProcess = compileToPtx(kWithAWarning);
    const Ptx inSubprocess = compileInSubprocess(kWithAWarning, {});
    EXPECT_EQ(std::tie(inSubprocess.text, inSubprocess.entries, inSubprocess.log),
              std::tie(inProcess.text, inProcess.entries, inProcess.log));
    EXPECT_EQ(queryResourcesInSubprocess(kWithAWarning, 86, {}).registers,
              queryKernelResources(kWithAWarning, 86).registers);
    EXPECT_THAT([] { compileInSubprocess({.text = "\nwrong;"}, {}); },
                ThrowsMessage<CompileError>(HasSubstr("kernel.cu(2)")));
}

TEST(CompilerSubprocess, IsStoppedAtItsTimeout) {
    const Source endless{.text = R"(template <int depth, long long path> struct Tree {
            static const long long leaves = Tree<depth - 1, 2 * path>::leaves + Tree<depth - 1, 2 * path + 1>::leaves; };
        template <long long path> struct Tree<0, path> { static const long long leaves = 1; };
        __device__ long long leaves = Tree<40, 0>::leaves;)"};
    EXPECT_THAT([&] { compileInSubprocess(endless, {}, std::chrono::milliseconds(100)); },
                ThrowsMessage<InputError>(HasSubstr("more than 0.1 s and was stopped")));
}

}  // namespace
}  // namespace launchscope::compile
