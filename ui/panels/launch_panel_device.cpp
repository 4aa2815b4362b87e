// The part of the launch panel that chooses where a kernel runs.

#include <QInputDialog>

#include "graphics/text.h"
#include "panels/launch_panel.h"

namespace launchscope::ui {
namespace {

constexpr int kFirstGpuChoice = 2;

QString formatDeviceInfo(const Device& gpu) {
    return formatQString("{}\nCompute capability {}.{}\n{}, {}", gpu.name, gpu.major, gpu.minor,
                         formatBytes(gpu.memoryBytes), formatCount(gpu.multiprocessors, "SM"));
}

}  // namespace

void LaunchPanel::addDevice() {
    addRow(makeLabel("Device", LabelStyle::Heading), 6);
    addLabelledRow("Run on", device_ = makeComboBox("run on", "Where the kernel runs"));
    connect(device_, &QComboBox::activated, this, &LaunchPanel::chooseDevice);
    addRow(deviceInfo_ = makeLabel("Looking for a GPU…", LabelStyle::Muted));
    deviceInfo_->setObjectName("deviceFacts");
    deviceInfo_->setMinimumWidth(1);
}

void LaunchPanel::chooseDevice(int choice) {
    const int gpu = choice - kFirstGpuChoice;
    const auto gpus = int(machine_.gpus.size());
    if (gpu == gpus) return promptForRemoteCommand();
    if (gpu > gpus) {
        setRemoteCommand({});
    } else {
        request_.backend = choice == 0 ? BackendChoice::Auto
                           : gpu < 0   ? BackendChoice::Cpu
                                       : BackendChoice::Gpu;
        request_.device = gpu < 0 ? std::nullopt : std::optional(gpu);
    }
    setRequest(request_);
}

void LaunchPanel::promptForRemoteCommand() {
    showDevices();
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Another machine");
    dialog->setLabelText(
        "Enter the command that connects to a machine with launchscope, such as\n\n"
        "    ssh gpu-box\n    ssh cluster srun --gres=gpu:1\n");
    dialog->setTextValue(lastRemoteCommand);
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& command) {
        setRemoteCommand(command.trimmed());
        setRequest(request_);
    });
    dialog->open();
}

void LaunchPanel::setRemoteCommand(const QString& command) {
    remoteCommand_ = command;
    if (!command.isEmpty()) lastRemoteCommand = command;
    request_.backend = BackendChoice::Auto;
    request_.device.reset();
    emit remoteCommandChosen(command);
    deviceInfo_->setText(command.isEmpty() ? "" : "Through " + command);
    showDevices();
}

void LaunchPanel::showDevices() {
    QStringList names{"automatic", "CPU interpreter"};
    for (const Device& device : machine_.gpus) names << toQString(device.name);
    names << "another machine…";
    if (!remoteCommand_.isEmpty()) names << "this machine";
    setComboBoxItems(*device_, names);
    const int gpu = request_.device.value_or(0);
    const bool listed = request_.backend == BackendChoice::Gpu && gpu < int(machine_.gpus.size());
    device_->setCurrentIndex(listed ? kFirstGpuChoice + gpu : request_.backend == BackendChoice::Cpu ? 1 : 0);
}

void LaunchPanel::showMachine(const Machine& machine) {
    machine_ = machine;
    if (!std::exchange(isDeviceInfoShown_, true) && remoteCommand_.isEmpty())
        deviceInfo_->setText(toQString(machine.noGpuReason));
    showDevices();
}

void LaunchPanel::showDeviceInfo(const LaunchResult& result) {
    const bool recorded = !result.recordedOn.empty();
    const QString facts = result.gpu ? formatDeviceInfo(*result.gpu)
                                     : formatQString("PTX interpreter on {}, {}.\n{}", result.cpu.name,
                                                     formatCount(result.cpu.threads, "thread"),
                                                     recorded ? "" : machine_.noGpuReason);
    const QString where = recorded                   ? "Recorded on\n"
                          : remoteCommand_.isEmpty() ? ""
                                                     : "Through " + remoteCommand_ + "\n";
    deviceInfo_->setText(where + facts.trimmed());
    isDeviceInfoShown_ = true;
}

}  // namespace launchscope::ui
