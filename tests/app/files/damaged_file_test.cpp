#include <QBuffer>
#include <QImage>
#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>

#include "files/data_file.h"
#include "mutation.h"
#include "support/error.h"

namespace launchscope {
namespace {

using NamedBytes = std::pair<std::string, std::string>;

NamedBytes encodeImage(const std::string& format, QImage::Format pixels) {
    QImage image(9, 7, pixels);
    image.fill(Qt::gray);
    QBuffer bytes;
    image.save(&bytes, format.c_str());
    return {"a." + format, bytes.data().toStdString()};
}

void expectMutantsReadOrRejected(const std::vector<NamedBytes>& files) {
    const QTemporaryDir directory;
    int readCount = 0;
    int rejectedCount = 0;
    for (int iteration = 0; iteration < getIterationCount(1000); ++iteration) {
        const auto& [name, bytes] = files[iteration % files.size()];
        const std::string path = directory.filePath(name.c_str()).toStdString();
        std::ofstream(path, std::ios::binary) << Mutator(iteration).mutate(bytes);
        try {
            const DataFile list = readDataFile(path);
            EXPECT_FALSE(list.values.empty()) << iteration;
            EXPECT_EQ(list.values.size(), list.shape.volume()) << iteration;
            ++readCount;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr(name)) << iteration;
            ++rejectedCount;
        }
    }
    EXPECT_GT(readCount, 0);
    EXPECT_GT(rejectedCount, 0);
}

TEST(DataFiles, ADamagedListIsReadCompletelyOrRejected) {
    expectMutantsReadOrRejected({{"a.raw", "3\n1.5\n-2e3\n7\n"},
                                 {"a.raw", "2 3\n1 2 3\n4 5 6\n"},
                                 {"a.dat", "# (2, 2)\n7 8\n9 10\n"},
                                 {"a.csv", "\"a\",\"b\"\n\"1,5\",2\n-3,\"4,25\"\n"},
                                 {"a.csv", "1,5;2\r\n-3;4,25\r\n"},
                                 {"a.txt", "Lab 1\n\nx\ty\n1.5\t2\n-3\t4.25"}});
}

TEST(DataFiles, ADamagedImageIsReadCompletelyOrRejected) {
    expectMutantsReadOrRejected({encodeImage("png", QImage::Format_RGB32),
                                 encodeImage("png", QImage::Format_Grayscale16),
                                 encodeImage("ppm", QImage::Format_RGB32),
                                 encodeImage("pbm", QImage::Format_Mono),
                                 {"a.pgm", "P2\n# gray\n3 2\n255\n1 2 3\n4 5 6\n"}});
}

}  // namespace
}  // namespace launchscope
