#include <QToolButton>
#include <atomic>

#include "desktop/controller.h"
#include "support/error.h"
#include "ui/qt_test.h"
#include "ui/samples.h"

namespace launchscope {
namespace {

using testing::ElementsAre;

constexpr uint64_t kEndlessSize = 13;
constexpr uint64_t kInvalidSize = 0;

/// A window on an engine that runs N = 13 until it is stopped, and rejects N = 0.
class Desktop : public QtTest {
protected:
    Desktop() {
        controller.emplace(samples::makeWorkloads(), [this] {
            return Runner{[this](const TaskControl&) {
                              driverLoaded.wait(false);
                              return Machine();
                          },
                          std::bind_front(&Desktop::run, this)};
        });
        QObject::connect(&getWindow().getModel(), &ui::SceneModel::resultChanged, [this] {
            shownSizes.push_back(getWindow().getModel().getScene().result.launch.n.x);
        });
        getWindow().show();
    }

    LaunchResult run(const Request& request, const TaskControl& control, const Engine::Publish&) {
        const uint64_t n = request.n.value().x;
        if (n == kInvalidSize) throw InputError("N is zero.");
        engineThread = std::this_thread::get_id();
        ++startedCount;
        while (n == kEndlessSize && !control.stop.stop_requested()) {
            control.progress("Tracing", 0.5);
            QTest::qSleep(1);
        }
        ++endedCount;
        return samples::makeAddResult(n, 256, 4);
    }

    ui::MainWindow& getWindow() { return controller.value().getWindow(); }
    void requestSize(uint64_t n) { getWindow().setRequest({.n = Dim3{n}}); }
    void loadDriver() {
        driverLoaded = true;
        driverLoaded.notify_all();
    }
    void TearDown() override { loadDriver(); }
    bool waitForResult() {
        return QTest::qWaitFor([this] { return !shownSizes.empty(); });
    }

    std::atomic<bool> driverLoaded = false;
    std::atomic<int> startedCount = 0;
    std::atomic<int> endedCount = 0;
    std::atomic<std::thread::id> engineThread;
    std::vector<uint64_t> shownSizes;
    std::optional<Controller> controller;
};

TEST_F(Desktop, TheWindowIsShownWhileTheDriverLoadsAndOnlyTheLatestRequestRuns) {
    for (const uint64_t n : {100, 200, 300}) requestSize(n);
    EXPECT_TRUE(QTest::qWaitForWindowExposed(&getWindow()));
    loadDriver();
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(shownSizes, ElementsAre(300));
    EXPECT_EQ(startedCount, 1);
    EXPECT_NE(engineThread.load(), std::this_thread::get_id());
}

TEST_F(Desktop, AResultThatArrivesAfterANewerRequestIsDropped) {
    loadDriver();
    requestSize(100);
    while (endedCount == 0) QTest::qSleep(1);
    requestSize(200);
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(shownSizes, ElementsAre(200));
}

TEST_F(Desktop, ANewRequestStopsTheRunningOneAndIsReportedWhenPainted) {
    uint64_t painted = 0;
    QObject::connect(&controller.value(), &Controller::indexMapPainted, &getWindow(),
                     [&](uint64_t taskId) { painted = taskId; });
    loadDriver();
    requestSize(kEndlessSize);
    ASSERT_TRUE(QTest::qWaitFor([this] { return startedCount == 1; }));
    requestSize(200);
    ASSERT_TRUE(QTest::qWaitFor([&] { return painted != 0; }));
    EXPECT_EQ(painted, controller.value().getLatestTaskId());
    EXPECT_THAT(shownSizes, ElementsAre(200));
}

TEST_F(Desktop, ALongRunShowsProgressAndCanBeCancelled) {
    loadDriver();
    requestSize(kEndlessSize);
    auto& cancel = findWidget<QToolButton>(getWindow(), "cancel");
    ASSERT_TRUE(QTest::qWaitFor(
        [&] { return cancel.isVisible() && getLabelText(getWindow(), "phase") == "Tracing"; }));
    QTest::mouseClick(&cancel, Qt::LeftButton);
    ASSERT_TRUE(QTest::qWaitFor([this] { return endedCount == 1; }));
    EXPECT_EQ(getLabelText(getWindow(), "status"), "Cancelled");
    EXPECT_FALSE(cancel.isVisible());
    EXPECT_TRUE(shownSizes.empty());
}

TEST_F(Desktop, AnInputErrorIsShownAndTheNextRequestRuns) {
    loadDriver();
    requestSize(kInvalidSize);
    ASSERT_TRUE(QTest::qWaitFor([this] { return getLabelText(getWindow(), "status") == "N is zero."; }));
    requestSize(100);
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(getLabelText(getWindow(), "status"), testing::HasSubstr("Correct"));
}

TEST_F(Desktop, ClosingStopsARunAndWaitsForIt) {
    loadDriver();
    requestSize(kEndlessSize);
    ASSERT_TRUE(QTest::qWaitFor([this] { return startedCount == 1; }));
    controller.reset();
    EXPECT_EQ(endedCount, 1);
    QApplication::processEvents();
    EXPECT_TRUE(shownSizes.empty());
}

}  // namespace
}  // namespace launchscope
