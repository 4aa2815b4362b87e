#include <QImage>
#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>

#include "app/cli/command_line.h"
#include "files/data_file.h"

namespace launchscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CourseData : public testing::Test {
protected:
    std::string getPath(const std::string& name) const { return directory.path().toStdString() + "/" + name; }

    std::string writeFile(const std::string& name, const std::string& bytes) const {
        std::ofstream(getPath(name), std::ios::binary) << bytes;
        return getPath(name);
    }

    std::string makeInputOption(const std::string& name, const std::string& bytes) const {
        return " --input " + writeFile(name, bytes);
    }

    static CliResult runAsJson(const std::string& arguments) {
        return runCli("run --backend cpu --no-timing --json " + arguments);
    }

    std::vector<double> runAndReadOutput(const std::string& arguments,
                                         const std::string& name = "out.raw") const {
        const CliResult outcome = runAsJson(arguments + " --output " + getPath(name));
        EXPECT_EQ(outcome.status, 0) << outcome.errors << outcome.out;
        return loadDataFile(getPath(name))->values;
    }

    QTemporaryDir directory;
};

TEST_F(CourseData, FeedsEachKindOfWorkload) {
    const std::string list = makeInputOption("list.txt", "3 1 4 1");
    const std::string wide = makeInputOption("wide.raw", "2 3\n1 2 3\n4 5 6");
    EXPECT_THAT(runAndReadOutput("add-streams --segment 3" + list + list), ElementsAre(6, 2, 8, 2));
    EXPECT_THAT(runAndReadOutput("reduce" + list), ElementsAre(9));
    EXPECT_THAT(runAndReadOutput("scan" + list), ElementsAre(3, 4, 8, 9));
    EXPECT_EQ(runAndReadOutput("histogram" + list).at(0), 4);
    EXPECT_THAT(runAndReadOutput("transpose" + wide), ElementsAre(1, 4, 2, 5, 3, 6));
    EXPECT_THAT(runAndReadOutput("transpose --n 2x2" + list), ElementsAre(3, 4, 1, 1));
    EXPECT_THAT(runAndReadOutput("matmul-tiled" + wide + makeInputOption("tall.csv", "1;0\n0;1\n2;2")),
                ElementsAre(7, 8, 16, 17));
    EXPECT_THAT(runAndReadOutput("matmul" + wide + makeInputOption("column.raw", "3 1\n1\n1\n.5")),
                ElementsAre(4.5, 12));
}

TEST_F(CourseData, MismatchedDataErrorsNameTheFileAndLine) {
    const std::string three = makeInputOption("three.raw", "3\n1\n\n2.5\n3");
    const std::string two = makeInputOption("two.raw", "2\n1\n2");
    const std::string wide = makeInputOption("wide.raw", "2 3\n1 2 3\n4 5 6");
    const std::string sum = writeFile("sum.cu",
                                      "__global__ void sum(float* a, float* b, float* c, int n) {"
                                      "int i = threadIdx.x; if (i < n) c[i] = a[i] + b[i]; }");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"add" + three + two, "two.raw, line 3: the file ends after 2 values, but b has 3"},
        {sum + two + three, "two.raw, line 3: the file ends after 2 values"},
        {"scan" + three, "three.raw, line 4: a buffer of int cannot hold 2.5"},
        {"add" + three, "add takes 2 inputs (a, b), not 1"},
        {"add --n 9" + two + two, "sets N to 2"},
        {"matmul" + wide + wide, "a product needs 3 rows"},
        {"transpose" + wide + " --expect " + getPath("wide.raw"),
         "2 rows of 3 values, but out has 3 rows of 2"},
        {"blur" + makeInputOption("cut.ppm", "P6 2 2 255\nabc"), "cut.ppm is not a complete"},
        {"blur" + makeInputOption("huge.pgm", "P5 30000 30000 255\nabc"), "the limit is"},
        {"add3 --output " + getPath("out.xls"), "must end in"}};
    for (const auto& entry : cases) {
        const CliResult outcome = runAsJson(entry.first);
        EXPECT_EQ(outcome.status, 2) << entry.first;
        EXPECT_THAT(outcome.errors, HasSubstr(entry.second));
    }
}

TEST_F(CourseData, DifferenceOfOneTenthIsWrongAtAnyPrintedPrecision) {
    const std::string zeros = makeInputOption("zeros.txt", "0 0 0 0");
    const std::string expect = " --expect " + writeFile("output.raw", "4\n4.\n12.5\n999.\n1e6");
    EXPECT_EQ(
        runAsJson("add" + zeros + makeInputOption("near.txt", "4.04 12.46 999.04 1000003") + expect).status,
        0);
    const auto report =
        runAsJson("add --block 2" + zeros + makeInputOption("far.txt", "4 12.4 999.1 1e6") + expect)
            .parseJson();
    EXPECT_EQ(report["findings"][0]["count"], 2);
    EXPECT_THAT(report["findings"][0]["message"].get<std::string>(),
                HasSubstr("thread 1 of block 0 wrote 12.4"));
}

TEST_F(CourseData, TheOutputReadsBackEqualInEveryFormat) {
    for (const std::string name : {"a.raw", "a.DAT", "a.csv", "a.tsv", "a.txt", "a.png", "a.ppm", "a.pgm"}) {
        EXPECT_EQ(runAndReadOutput("blur --n 2x5", name), runAndReadOutput("blur --n 2x5")) << name;
        EXPECT_EQ(runAsJson("blur --n 2x5 --expect " + getPath(name)).parseJson()["result"], "correct")
            << name;
    }
    EXPECT_THAT(
        runAndReadOutput("transpose" + makeInputOption("edge.txt", "3.4028235e38 1e-45 -inf 0.1"), "b.csv"),
        ElementsAre(3.4028235e38, 1e-45, -HUGE_VAL, 0.1));
}

TEST_F(CourseData, ImageFilesFeedImageKernels) {
    QImage image(3, 2, QImage::Format_RGB32);
    image.fill(qRgb(100, 0, 0));
    image.setPixel(2, 1, qRgb(0, 200, 100));
    for (const char* name : {"photo.PNG", "photo.ppm"}) {
        ASSERT_TRUE(image.save(directory.filePath(name)));
        EXPECT_THAT(runAndReadOutput("grayscale --input " + getPath(name), "gray.png"),
                    ElementsAre(21, 21, 21, 21, 21, 151));
    }
    EXPECT_EQ(runAndReadOutput("blur --input " + getPath("photo.ppm")),
              runAndReadOutput("blur --input " + getPath("gray.png")));
    const std::string swap =
        writeFile("swap.cu", R"(__global__ void swap(uchar3* in, uchar3* out, int width, int height) {
        int x = threadIdx.x, y = threadIdx.y, i = y * width + x;
        if (x < width && y < height) out[i] = {in[i].z, in[i].y, in[i].x}; })");
    runAndReadOutput(swap + " --input " + getPath("photo.ppm"), "swapped.png");
    EXPECT_EQ(QImage(directory.filePath("swapped.png")), image.rgbSwapped());
}

}  // namespace
}  // namespace launchscope
