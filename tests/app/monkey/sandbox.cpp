#include "app/monkey/sandbox.h"

#include <QImage>
#include <fstream>

#include "engine/runner.h"
#include "files/recording_file.h"

namespace launchscope::monkey {
namespace {

constexpr const char* kTwoKernels = R"(__global__ void mirror(const float* in, float* out, int n) {
    __shared__ float tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) tile[threadIdx.x] = in[i];
    __syncthreads();
    if (i < n) out[i] = tile[blockDim.x - 1 - threadIdx.x];
    if (i % 100 == 0) printf("<b>%d</b>\n", i);
}
__global__ void count(const unsigned char* image, int* bins, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) atomicAdd(&bins[image[y * width + x] % 16], 1);
}
)";

constexpr const char* kShortLesson = R"(launchscope lesson 1
title: Short

step: Follow a thread
run: add-grid-stride --n 48 --block 8 --grid 2 --colour round
view: threads
select: thread 3
ask: Who is thread {owner_thread}?
answer: One of {threads}.

step: A block
run: reduce-sequential --n 600
view: steps
say: There are {n} elements.
)";

}  // namespace

Sandbox::Sandbox() {
    writeFile("two.cu", kTwoKernels);
    writeFile("bare.cu", "__global__ void bare() {}\n");
    writeFile("spin.cu", "__global__ void spin(volatile int* flag) { while (flag[0] != 77) {} }\n");
    writeFile("short.lesson", kShortLesson);
    writeFile("input0.raw", "4\n1\n2\n3\n4\n");
    writeFile("input1.csv", "10,20\n30,40\n");
    writeFile("output.raw", "4\n11\n22\n33\n45\n");
    QImage image(24, 17, QImage::Format_RGB32);
    image.fill(Qt::darkCyan);
    image.save(home_.getPath("image.png"));
    const Runner runner = makeLocalRunner();
    for (const std::string workload : {"add-streams", "reduce-broken"}) {
        const Request request{.workload = workload, .n = Dim3{900}, .backend = BackendChoice::Cpu};
        saveRecording(home_.getPath(workload.c_str()).toStdString() + ".lscope",
                      {runner.makeBlockingRun()(request, {})});
    }
}

void Sandbox::writeFile(const QString& name, const std::string& bytes) const {
    std::ofstream(home_.getPath(name).toStdString(), std::ios::binary) << bytes;
}

QString Sandbox::chooseFileToOpen(RandomGenerator& random, const QStringList& patterns) const {
    if (random.isChanceOneIn(20)) return home_.getPath("missing.cu");
    const QDir directory(home_.getPath("."));
    const QString name = random.chooseFrom(
        directory.entryList(random.isChanceOneIn(10) ? QStringList() : patterns, QDir::Files));
    if (!random.isChanceOneIn(5)) return home_.getPath(name);
    std::ifstream file(home_.getPath(name).toStdString(), std::ios::binary);
    const QString corruptName = "damaged." + QFileInfo(name).suffix();
    writeFile(corruptName, random.mutate({std::istreambuf_iterator<char>(file), {}}));
    return home_.getPath(corruptName);
}

QString Sandbox::chooseFileToSave(RandomGenerator& random, const QString& suffix) const {
    return home_.getPath(random.chooseFrom<QString>({"a.", "a.", "b.", "it's <b>.", "missing/a."}) + suffix);
}

}  // namespace launchscope::monkey
