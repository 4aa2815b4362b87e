#pragma once

#include <functional>
#include <vector>

#include "data/launch_result.h"
#include "data/workload_info.h"
#include "graphics/widgets.h"
#include "panels/size_control.h"

namespace launchscope::ui {

/// The launch controls, the equivalent CUDA launch statement, and the device selection.
class LaunchPanel : public QWidget {
    Q_OBJECT

public:
    /// `modeControl`, `kernelComboBox` and `fileControls` are for a user's file.
    LaunchPanel(std::vector<WorkloadInfo> workloads, QWidget* modeControl, QWidget* kernelComboBox,
                const std::vector<QWidget*>& fileControls);

    const Request& getRequest() const { return request_; }
    /// Sets the controls as the user would, and so emits `requested`.
    void setRequest(const Request& request);
    /// Selects a launch of the request's program and ends any what-if, without emitting `requested`.
    void setSelectedLaunch(std::optional<uint64_t> index);
    /// Resets the controls to the current request.
    void showRequest();
    void showMachine(const Machine& machine);
    void showResult(const LaunchResult& result);
    /// Runs later launches through `command`, or locally if it is empty. Emits `remoteCommandChosen`.
    void setRemoteCommand(const QString& command);
    /// The initial text of the remote command dialog.
    QString lastRemoteCommand;

signals:
    void requested(const launchscope::Request& request);
    /// The current request is unchanged until the receiver calls setRequest.
    void workloadChosen(const launchscope::Request& request);
    void rejected(const QString& reason);
    void remoteCommandChosen(const QString& command);

private:
    void addWorkload(QWidget* modeControl, QWidget* kernelComboBox);
    void addSizes();
    void addTransfers();
    void addDevice();
    void chooseDevice(int choice);
    void promptForRemoteCommand();
    void showProgramLaunch(const LaunchResult& result);
    void showDevices();
    void showDeviceInfo(const LaunchResult& result);
    void addRow(QWidget* widget, int spaceAbove = 0);
    QLabel* addLabelledRow(const QString& name, QWidget* control);
    SizeControl* addSize(SizeControl::Spec spec,
                         const std::function<void(const std::optional<Dim3>&)>& store);
    QComboBox* addChoice(const QString& name, const QString& toolTip, const QStringList& choices,
                         const std::function<void(int)>& store);

    std::vector<WorkloadInfo> workloads_;
    Request request_;
    Machine machine_;
    QString remoteCommand_;
    bool isDeviceInfoShown_ = false;
    QGridLayout* rows_;
    QComboBox* workload_ = nullptr;
    QLabel* kernelLabel_ = nullptr;
    QWidget* kernel_ = nullptr;
    QLabel* data_ = nullptr;
    QLabel* summary_ = nullptr;
    SizeControl* n_ = nullptr;
    SizeControl* block_ = nullptr;
    SizeControl* grid_ = nullptr;
    SizeControl* work_ = nullptr;
    SizeControl* streams_ = nullptr;
    SizeControl* segment_ = nullptr;
    QComboBox* memory_ = nullptr;
    QComboBox* order_ = nullptr;
    std::vector<QWidget*> transferWidgets_;  ///< They are hidden for a program.
    QLabel* line_ = nullptr;
    QLabel* totals_ = nullptr;
    QComboBox* device_ = nullptr;
    QLabel* deviceInfo_ = nullptr;
};

}  // namespace launchscope::ui
