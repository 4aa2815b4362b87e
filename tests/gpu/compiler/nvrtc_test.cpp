#include "compiler/nvrtc.h"

#include <gmock/gmock.h>

namespace launchscope::compile {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Nvrtc, InstantiatesAndNamesATemplate) {
    const Ptx ptx = compileToPtx({.text = "template <class T> __global__ void fill(T* out) { *out = VALUE; }",
                                  .options = {"-DVALUE=7"},
                                  .kernels = {"fill<int>"}});
    EXPECT_EQ(ptx.entries.at(0), "_Z4fillIiEvPT_");
    EXPECT_THAT(ptx.text, HasSubstr(".entry _Z4fillIiEvPT_"));
}

TEST(Nvrtc, NamesTheLineOfAnError) {
    EXPECT_THAT(
        [] { compileToPtx({.text = "__global__ void k() {\n  missing = 1;\n}", .fileName = "mine.cu"}); },
        ThrowsMessage<CompileError>(HasSubstr("mine.cu(2)")));
}

TEST(Nvrtc, ReportsTheResourcesOfTheChosenKernel) {
    Source source{.text = R"(
        __global__ void plain(float* out) { *out = 1; }
        __global__ void tiled(float* out) {
            __shared__ float tile[256];
            tile[threadIdx.x] = out[threadIdx.x];
            __syncthreads();
            out[threadIdx.x] = tile[255 - threadIdx.x];
        })",
                  .kernels = {"tiled"}};
    EXPECT_EQ(queryKernelResources(source, 86).sharedBytes, 1024);
    EXPECT_GT(queryKernelResources(source, 86).registers, 0);
    source.kernels = {"plain"};
    EXPECT_EQ(queryKernelResources(source, 86).sharedBytes, 0);
}

}  // namespace
}  // namespace launchscope::compile
