#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>

#include "files/data_file.h"
#include "lessons/launch_text.h"
#include "support/error.h"

namespace launchscope {
namespace {

std::vector<double> readValues(const char* name, const std::string& text) {
    const QTemporaryDir directory;
    const std::string path = directory.filePath(name).toStdString();
    std::ofstream(path) << text;
    return loadDataFile(path)->values;
}

TEST(NumberReader, ReadsCommonSeparatorsAndHeadings) {
    for (const char* text : {"1.5,2\n-3,4.25\n", "1,5;2\r\n-3;4,25\r\n;\r\n",
                             "Lab 1\n\nx\ty\n1,5\t2\n-3\t4,25", "\"a\",\"b\"\n\"1,5\",2\n-3,\"4,25\"\n",
                             "\xEF\xBB\xBF# input\n1.5, 2\n,\n-3, 4.25", "1,5 2\n-3 4,25"}) {
        for (const char* name : {"a.CSV", "a.txt"})
            EXPECT_THAT(readValues(name, text), testing::ElementsAre(1.5, 2, -3, 4.25)) << text;
    }
    EXPECT_THAT(readValues("a.csv", "1,2,3\n4,5,6\n"), testing::ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(readValues("a.dat", "# (2, 1)\n7\n8\n"), testing::ElementsAre(7, 8));
}

TEST(NumberReader, ACopiedCommandHasTheFullPathOfADetachedFile) {
    const DataFilePtr numbers = detachDirectory({.name = "/course/lab 1/input0.raw"});
    EXPECT_EQ(numbers->name, "input0.raw");
    EXPECT_EQ(formatLaunchOptions({.inputs = {numbers}}), "add --input '/course/lab 1/input0.raw'");
}

TEST(NumberReader, RejectsAmbiguousOrMalformedInput) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"2\n1,5\n", "line 2: in \"1,5\""},
        {"1,234;5\n", "thousands"},
        {"1,234", "thousands or two values"},
        {"1,234.5\n12,000.25\n", "thousands"},
        {"1 234,5\n7,5\n", "a space as its thousands separator"},
        {"1 234;5\n", "not a number"},
        {"1,,3\n", "line 1: a cell between two values is empty"},
        {"1;2;\n;3;4\n", "line 2: this row begins in a different column"},
        {"NA,1,2\n3,4,5\n", "line 1"},
        {"about 1.5,2\n3,4\n", "line 1"},
        {"about 1.5\n3\n", "line 1"},
        {"1e999\n", "range"},
        {"8\n1\n2\n1\n2\n1\n2\n1\n2\n", "the count of the values below"},
        {"Title\n# (3, 1)\n1 2", "line 2: the header declares 3 values"},
        {"# (2, 3)\n1 2\n3 4\n5 6", "but the rows have 2"},
        {"1.x\n2\n", "line 1: \"1.x\""},
        {"1\ntotal\n", "line 2"},
        {"1.234,5;2\n", "not a number"}};
    for (const auto& entry : cases) {
        EXPECT_THAT([&] { readValues("a.csv", entry.first); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(entry.second)));
    }
}

}  // namespace
}  // namespace launchscope
