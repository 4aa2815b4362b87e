#include "app/desktop/editing.h"

#include <QClipboard>
#include <QListWidget>
#include <QPushButton>

#include "data/launch_format.h"
#include "editor/user_kernel.h"
#include "panels/figure_view.h"
#include "scene/index_formula.h"
#include "support/format.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

TEST_F(Editing, ABuiltInKernelBecomesAFileWithTheSameLaunch) {
    const Launch before = getResult().launch;
    replaceSourceText("i < n", "i < 100");
    ASSERT_TRUE(waitForStatus("1 warning"));
    EXPECT_EQ(window.getRequest().file.value().name, "add.cu");
    EXPECT_EQ(getResult().launch, before);
    EXPECT_EQ(getResult().findings.at(0).count, 400);
    EXPECT_THAT(getLabelText(window, "checked"), HasSubstr("Every block"));
    EXPECT_FALSE(findWidget<QLineEdit>(window, "streams").isVisible());
    EXPECT_TRUE(window.isWindowModified());
}

TEST(UserKernelConversion, PreservesTheAccessesOfEveryWorkload) {
    const auto summarizeAccesses = [](const LaunchResult& result) {
        std::vector<std::string> summaries;
        for (const TracedBuffer& buffer : result.trace->buffers) {
            summaries.push_back(
                formatText("{} {} {}", buffer.name, formatSize(buffer.shape),
                           buffer.output ? 0 : buffer.accesses.findElementsAccessedBy({0, 40}).count()));
        }
        return summaries;
    };
    Engine engine;
    for (const WorkloadInfo& workload : listWorkloads()) {
        SCOPED_TRACE(workload.name);
        Request request{.workload = workload.name, .backend = BackendChoice::Cpu, .timing = false};
        if (workload.defaults.n.volume() > 20'000) request.n = Dim3{20'000};
        const LaunchResult builtIn = engine.run(request);
        const LaunchResult copy = engine.run(ui::convertToUserKernel(builtIn));
        EXPECT_EQ(formatLaunchLine("", copy.launch), formatLaunchLine("", builtIn.launch));
        EXPECT_EQ(copy.launch.threads(), builtIn.launch.threads());
        EXPECT_EQ(summarizeAccesses(copy), summarizeAccesses(builtIn));
        EXPECT_TRUE(copy.findings.empty() || !builtIn.findings.empty()) << copy.findings.front().message;
    }
}

TEST_F(Editing, ACompileErrorMarksItsLineAndKeepsTheLastResult) {
    openSource(kDoublingKernel);
    replaceSourceText("in[i]", "missing");
    ASSERT_TRUE(waitForStatus("does not compile"));
    EXPECT_EQ(getEditor().extraSelections().value(0).cursor.blockNumber(), 2);
    EXPECT_THAT(findWidget<QListWidget>(window, "diagnostics").item(0)->text().toStdString(),
                HasSubstr("line 3: identifier \"missing\""));
    EXPECT_TRUE(getResult().trace);
    EXPECT_FALSE(window.getModel().getScene().resultIsCurrent);
    replaceSourceText("missing", "1");
    ASSERT_TRUE(waitForStatus("No fault"));
    EXPECT_TRUE(getEditor().extraSelections().empty());
}

TEST_F(Editing, BoundarySizesAreListedAndAFindingLinksToItsLine) {
    openSource(QByteArray(kDoublingKernel).replace("if (i < n)", ""));
    enterText("n", "1024");
    ASSERT_TRUE(waitForResult());
    ASSERT_TRUE(getResult().findings.empty());
    findWidget<QPushButton>(window, "awkward").click();
    ASSERT_TRUE(QTest::qWaitFor([&] { return window.findChild<QPushButton*>("trial"); }, 30'000));
    EXPECT_THAT(findWidget<QPushButton>(window, "trial").text().toStdString(),
                HasSubstr("769: out of bounds"));
    findWidget<QPushButton>(window, "trial").click();
    ASSERT_TRUE(waitForResult());
    EXPECT_EQ(getResult().launch.elements(), 769);
    getEditor().moveCursor(QTextCursor::Start);
    QTest::mouseClick(findWidget<QPushButton>(window, "line").parentWidget(), Qt::LeftButton);
    EXPECT_EQ(getEditor().textCursor().blockNumber(), 2);
}

TEST_F(Editing, ArgumentBindingsReachTheKernel) {
    openSource(QByteArray(kDoublingKernel) +
               "__global__ void scale(const int* in, int* out, int k) {\n"
               "    out[threadIdx.x] = k * in[threadIdx.x] + BIAS;\n}\n");
    enterText("defines", "-DBIAS=1");
    chooseItem("kernel", 1);
    ASSERT_TRUE(waitForResult());
    EXPECT_EQ(findWidget<QLineEdit>(window, "value of k").placeholderText(), "guess 1");
    enterText("value of k", "3");
    enterText("block", "4");
    enterText("n", "4");
    enterText("shared", "1Ki");
    chooseItem("fill of in", 2);
    chooseFileInNextDialog(writeFile("right.txt", "1 4 7 10"));
    chooseItem("expected", 1);
    EXPECT_TRUE(waitForStatus("4 elements checked against right.txt"));
    ASSERT_TRUE(waitForResult());
    EXPECT_EQ(getResult().launch.sharedBytes, 1024);
    chooseItem("fill of in", 3);
    enterText("constant of in", "2");
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(getLabelText(window, "status"), HasSubstr("3 elements with a wrong value"));
}

TEST_F(Editing, AnOlderLaunchDoesNotUndoEdits) {
    openSource(kDoublingKernel);
    const Request older = window.getRequest();
    replaceSourceText("2 *", "3 *");
    emit window.getModel().launchChosen(older);
    EXPECT_THAT(window.getRequest().file.value().text, HasSubstr("3 *"));
}

TEST_F(Editing, AnOversizedPasteIsRejected) {
    openSource(kDoublingKernel);
    QApplication::clipboard()->setText(QString(1 << 20, 'x'));
    QTest::keyClick(&getEditor(), Qt::Key_V, Qt::ControlModifier);
    EXPECT_THAT(getLabelText(window, "status"), HasSubstr("1 MiB"));
    EXPECT_EQ(getEditor().toPlainText(), kDoublingKernel);
}

TEST_F(Editing, AMatrixShowsBlockBoundaries) {
    openSource(
        "__global__ void fill(float* out, int width) {\n"
        "    out[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x] = 1;\n}\n");
    auto& map = findWidget<ui::FigureView>(window, "index");
    const QImage image = map.grab().toImage();
    const auto countLinePixelsAround = [&](double column, double row) {
        const QPoint at = map.getPlane().value().getRect(column, row, 0, 0).topLeft().toPoint();
        const QImage patch = image.copy(at.x() - 2, at.y() - 2, 5, 5);
        return countPixels(patch, ui::Theme().textColour.rgb());
    };
    EXPECT_EQ(map.getPlane().value().x.extent, 64);
    EXPECT_GT(countLinePixelsAround(16, 2), 0);
    EXPECT_GT(countLinePixelsAround(2, 32), 0);
    EXPECT_EQ(countLinePixelsAround(24, 2), 0);
}

TEST_F(Editing, AFormulaThatFitsOneElementByChanceIsNotShown) {
    const auto formula = [&](int64_t index) {
        const TracedBuffer& out = getResult().trace->buffers[getResult().trace->output];
        return ui::explainElement(getResult(), out, index).value_or(ui::IndexFormula()).symbols;
    };
    openSource(kDoublingKernel);
    EXPECT_EQ(formula(0), "blockIdx.x × blockDim.x + threadIdx.x");
    replaceSourceText("out[i]", "out[i ^ (i >> 1)]");
    ASSERT_TRUE(waitForResult());
    EXPECT_EQ(formula(0), "");
}

}  // namespace
}  // namespace launchscope
