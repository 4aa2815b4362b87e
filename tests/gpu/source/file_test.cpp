#include <random>

#include "gpu/source/user_kernel.h"
#include "source/file_cache.h"
#include "source/kernel_extractor.h"

namespace launchscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kProgram = R"cu(#include <wb.h>
#include <vector>
#include "scale.cuh"
using namespace std;
#ifndef BIAS
#define BIAS 1
#endif
#if 0
__global__ void unfinished( {
#endif
typedef float real;
const int kWidth = 96;
int n = 7;  // The host's, and a brace: {
struct Pair {
    real low, high;
    __device__ real span() const { return high - low; }
    void print() { cout << "}" << low; }
};
__constant__ real weights[2];
__device__ int offset = 10;
void report(vector<real> all) { for (auto x : all) cout << x; }
namespace lab {
template <class T, int kStep> __global__ void ramp(T* __restrict__ out, size_t n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = kStep * i;
}
}
extern "C" __global__ void spans(const Pair* pairs, real out[], uint32_t n) {
    extern __shared__ real staged[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    staged[threadIdx.x] = scale(pairs[i].span()) * weights[1] + offset + BIAS;
    out[i] = std::fmin(staged[threadIdx.x], FLT_MAX);
}
int main() {
    dim3 block(32), grid((kWidth + block.x - 1) / block.x);
    spans << <grid, block, block.x * sizeof(float)>> >(pairs, out, kWidth);
    const int step = 3;
    lab::ramp<short, step><<<1, 8>>>(shorts, 8);
})cu";

Request makeProgramRequest() {
    Request request = makeFileRequest(kProgram);
    request.file->headers["scale.cuh"] =
        "#include <iostream>\nvoid log();\n__device__ float scale(float x) { return 2 * x; }";
    return request;
}

double getOutputValue(const LaunchResult& result, uint64_t index) {
    return result.trace->buffers[result.trace->output].values.number(index);
}

TEST(UserFile, UsesTheHostCodesLaunch) {
    Request request = makeProgramRequest();
    request.file->arguments["pairs"].fill = {FillKind::Ramp};
    request.file->arguments["weights"].fill = {FillKind::Constant, 4};
    request.file->defines = {"BIAS=100"};
    const LaunchResult result = Engine().run(request);
    EXPECT_THAT(result.kernel.fileKernels, ElementsAre("lab::ramp<short, 3>", "spans"));
    EXPECT_EQ(result.launch.grid, Dim3{3});
    EXPECT_EQ(result.launch.block, Dim3{32});
    EXPECT_EQ(result.launch.sharedBytes, 128);
    EXPECT_EQ(joinMessages(result), "");
    EXPECT_EQ(getOutputValue(result, 95), 2 * 4 + 10 + 100);
    EXPECT_EQ(result.kernel.arguments.at(1),
              (ArgumentInfo{"out", "real[]", true, "96", true, {96}, {FillKind::Constant}, true}));
}

TEST(UserFile, InstantiatesATemplate) {
    Request request = makeProgramRequest();
    request.file->kernel = "ramp";
    EXPECT_EQ(getOutputValue(Engine().run(request), 7), 21);
    request.file->kernel = "ramp<double, 5>";
    const LaunchResult result = Engine().run(request);
    EXPECT_EQ(getOutputValue(result, 7), 35);
    EXPECT_EQ(result.trace->buffers[0].values.type, ElementType::Double);
}

TEST(UserFile, FillsAStructThatHoldsAPointer) {
    const LaunchResult result =
        Engine().run(makeFileRequest(R"(struct Image { int width, height; char tag; float* data; };
        __global__ void number(Image image, int2 step) {
            int x = threadIdx.x, y = threadIdx.y;
            if (x < image.width && y < image.height) image.data[y * image.width + x] = y * step.y + x;
        })",
                                     "5x3"));
    EXPECT_EQ(joinMessages(result), "");
    EXPECT_EQ(result.trace->buffers.at(0).name, "image.data");
    EXPECT_EQ(getOutputValue(result, 14), 6);
}

TEST(UserFile, ReportsTheLineOfACompileError) {
    Request request = makeProgramRequest();
    request.file->text = replaceFirst(kProgram, "if (i >= n) return;", "report(0);");
    try {
        Engine().run(request);
        FAIL() << "It compiled.";
    } catch (const SourceError& error) {
        EXPECT_EQ(error.diagnostics.at(0).line, 31);
        EXPECT_THAT(error.what(), HasSubstr("it is host code"));
        EXPECT_EQ(error.kernels.size(), 2);
    }
}

TEST(UserFile, RejectsUnsupportedInputWithTheCause) {
    const auto expectInputError = [](const Request& request, const char* expectedText) {
        EXPECT_THAT([&] { Engine().run(request); }, ThrowsMessage<InputError>(HasSubstr(expectedText)));
    };
    expectInputError(makeFileRequest("__global__ void add(int n);"), "add is only declared");
    expectInputError(makeFileRequest("int main() {}"), "defines no kernel");
    expectInputError(makeFileRequest(std::string((1 << 20) + 1, ' ')), "1 MiB");
    expectInputError(makeFileRequest("__global__ void k(float** rows) { rows[0][0] = 1; }"),
                     "contains pointers");
    expectInputError(
        makeFileRequest(
            "__global__ void k(float* out, cudaTextureObject_t t) {\n*out = tex2D<float>(t, 0, 0); }"),
        "Line 2 uses tex");
    Request request = makeFileRequest(kCopyKernel);
    request.file->arguments["n"].value = "1.5";
    expectInputError(request, "n (int) cannot be \"1.5\"");
    request.file->arguments = {{"m", {"1"}}};
    expectInputError(request, "It takes (in, out, n)");
}

TEST(UserFile, CompilesOnceForManyLaunches) {
    source::FileCache cache;
    KernelFile file{.text = kCopyKernel};
    const source::CompiledFile* first = &cache.compileFile(file, {});
    file.arguments["n"].value = "5";
    EXPECT_EQ(&cache.compileFile(file, {}), first);
    file.defines = {"X"};
    EXPECT_NE(&cache.compileFile(file, {}), first);
}

TEST(UserFile, ExtractsAndAssemblesWithTheCompilersMacros) {
    source::CompiledFile file({.text = R"(__device__ int seven() { return 7; }
        __global__ void k(int* out) {
        #if __cplusplus >= 202002L
            *out = seven();
        #endif
        #if __CUDA_ARCH__ != 750
            __shared__ volatile int unused[64];
            unused[*out] = 1;
        #endif
        })"},
                              {});
    EXPECT_EQ(file.queryResources(90, {}).sharedBytes, 0);
}

TEST(KernelExtractor, KeepsEveryLineOfAMutatedFile) {
    std::mt19937 random(4);
    const std::string original = kProgram;
    int extractedCount = 0;
    for (int iteration = 0; iteration < 1000; ++iteration) {
        KernelFile file{.text = original};
        for (int edit = 0; edit < 4; ++edit)
            file.text.replace(random() % file.text.size(), random() % 8, original, random() % original.size(),
                              random() % 12);
        const source::SourceIndex sourceIndex(file);
        for (const std::string& name : sourceIndex.getKernelNames()) {
            const std::string text = extractKernelSource(sourceIndex.getUnit(), sourceIndex.getDeclarations(),
                                                         *sourceIndex.chooseKernel(name).declaration, name)
                                         .text;
            ASSERT_TRUE(std::ranges::equal(text, file.text, [](char now, char before) {
                return now == before || (now == ' ' && before != '\n');
            })) << file.text;
            ++extractedCount;
        }
    }
    EXPECT_GT(extractedCount, 1000);
}

}  // namespace
}  // namespace launchscope
