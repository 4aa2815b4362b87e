#include "app/desktop/editing.h"
#include "app/files/file_size_limit.h"
#include "desktop/dialogs.h"
#include "files/text_encoding.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

TEST_F(Editing, SavingKeepsTheBytesOfUneditedLinesAndOfComments) {
    const QByteArray source =
        "\xEF\xBB\xBF// \xD6\xD0\x85\xA0\xAD\r\n// \xE4\xB8\xAD\n// caf\xC3\xA9\r// caf\xE9\n" +
        QByteArray(kDoublingKernel).replace("in[i];\n", "in[i]; // \xCE\xC4\r\n");
    openSource(source);
    replaceSourceText("2 *", "3 *");
    ASSERT_TRUE(document.save());
    EXPECT_EQ(readFile("lab.cu"), QByteArray(source).replace("2 *", "3 *").toStdString());
}

TEST(TextEncoding, Utf16StaysUtf16) {
    using namespace std::string_literals;
    const std::string original =
        "\xFF\xFE"
        "a\0\r\0\n\0"s;
    EXPECT_EQ(encodeText(decodeText(original) + "b\n", original), original + "b\0\r\0\n\0"s);
}

TEST_F(Editing, FailedSaveKeepsTheFileAndTheRecoveryCopy) {
    const auto countDrafts = [&] {
        return QDir(directory.filePath("recovery")).entryList({"*.json"}).size();
    };
    openSource(kDoublingKernel);
    replaceSourceText("2 *", "3 *");
    ASSERT_TRUE(QTest::qWaitFor([&] { return countDrafts() == 1; }));
    answerNextMessageBox(QMessageBox::Ok);
    ASSERT_FALSE((FileSizeLimit(8), document.save()));
    EXPECT_THAT(messageBoxText, HasSubstr("File too large"));
    EXPECT_EQ(readFile("lab.cu"), kDoublingKernel);
    EXPECT_TRUE(window.isWindowModified());
    EXPECT_EQ(countDrafts(), 1);
}

TEST_F(Editing, OutputsDoNotOverwriteTheSourceOrItsHeaders) {
    const QString header = writeFile("factor.h", "#define FACTOR 2\n");
    openSource(QByteArray("#include \"factor.h\"\n") + kDoublingKernel);
    for (const QString& path : {document.getPath(), header}) {
        messageBoxText.clear();
        answerNextMessageBox(QMessageBox::Ok);
        saveInBackground(window, path, [](const Sink& sink) { sink("output"); });
        EXPECT_THAT(messageBoxText, HasSubstr("would overwrite the input"));
    }
    EXPECT_EQ(readFile("factor.h"), "#define FACTOR 2\n");
}

TEST_F(Editing, IncludeDirectoriesAndMacrosSelectHeaders) {
    ASSERT_TRUE(QDir(directory.path()).mkdir("include"));
    writeFile("include/plain.h", "// plain\n");
    writeFile("include/fast.h", "// fast\n");
    openSource(QByteArray("#ifdef FAST\n#include <fast.h>\n#else\n#include <plain.h>\n#endif\n") +
               kDoublingKernel);
    enterText("includes", "include");
    EXPECT_THAT(window.getRequest().file->headers, testing::ElementsAre(testing::Key("plain.h")));
    enterText("defines", "FAST");
    EXPECT_THAT(window.getRequest().file->headers, testing::ElementsAre(testing::Key("fast.h")));
}

}  // namespace
}  // namespace launchscope
