#include "panels/launch_panel.h"

#include <QGridLayout>

#include "data/launch_format.h"
#include "data/program_run.h"
#include "data/run_limits.h"
#include "graphics/text.h"

namespace launchscope::ui {
namespace {

constexpr uint64_t kMaxSliderValue = uint64_t{1} << 28;

std::optional<uint64_t> toCount(const std::optional<Dim3>& size) {
    return size ? std::optional(size->x) : std::nullopt;
}

QString formatDataFiles(const Request& request) {
    QStringList names;
    for (const DataFilePtr& input : request.inputs) names << toQString(input->name);
    QString text = names.isEmpty() ? QString() : "Inputs: " + names.join(", ");
    if (request.expected) text += "\nExpected: " + toQString(request.expected->name);
    return text.trimmed();
}

}  // namespace

LaunchPanel::LaunchPanel(std::vector<WorkloadInfo> workloads, QWidget* modeControl, QWidget* kernelComboBox,
                         const std::vector<QWidget*>& fileControls)
    : workloads_(std::move(workloads)), rows_(new QGridLayout(this)) {
    rows_->setContentsMargins(6, 6, 5, 2);
    rows_->setHorizontalSpacing(10);
    rows_->setVerticalSpacing(4);
    rows_->setColumnStretch(1, 1);
    addWorkload(modeControl, kernelComboBox);
    addSizes();
    for (QWidget* control : fileControls) addRow(control);
    addTransfers();
    addDevice();
    rows_->setRowStretch(rows_->rowCount(), 1);
    showRequest();
}

void LaunchPanel::addRow(QWidget* widget, int spaceAbove) {
    if (spaceAbove != 0) rows_->setRowMinimumHeight(rows_->rowCount(), spaceAbove);
    rows_->addWidget(widget, rows_->rowCount(), 0, 1, 2);
}

QLabel* LaunchPanel::addLabelledRow(const QString& name, QWidget* control) {
    const int row = rows_->rowCount();
    QLabel* label = makeLabel(name);
    rows_->addWidget(label, row, 0);
    rows_->addWidget(control, row, 1);
    return label;
}

SizeControl* LaunchPanel::addSize(SizeControl::Spec spec,
                                  const std::function<void(const std::optional<Dim3>&)>& store) {
    auto* control = new SizeControl(std::move(spec), *rows_);
    connect(control, &SizeControl::rejected, this, &LaunchPanel::rejected);
    connect(control, &SizeControl::edited, this, [this, store](const std::optional<Dim3>& size) {
        store(size);
        setRequest(request_);
    });
    return control;
}

QComboBox* LaunchPanel::addChoice(const QString& name, const QString& toolTip, const QStringList& choices,
                                  const std::function<void(int)>& store) {
    QComboBox* box = makeComboBox(name.toLower(), toolTip);
    box->addItems(choices);
    transferWidgets_.insert(transferWidgets_.end(), {addLabelledRow(name, box), box});
    connect(box, &QComboBox::activated, this, [this, store](int choice) {
        store(choice);
        setRequest(request_);
    });
    return box;
}

void LaunchPanel::addWorkload(QWidget* modeControl, QWidget* kernelComboBox) {
    addRow(makeLabel("Launch", LabelStyle::Heading));
    addRow(workload_ = makeComboBox("workload", "Choosing a workload restores its default sizes"));
    connect(workload_, &QComboBox::activated, this, [this](int choice) {
        if (size_t(choice) == workloads_.size()) return;
        emit workloadChosen({.workload = workloads_.at(choice).name,
                             .backend = request_.backend,
                             .device = request_.device,
                             .profile = request_.profile});
    });
    addRow(modeControl);
    kernelLabel_ = addLabelledRow("Kernel", kernel_ = kernelComboBox);
    addRow(summary_ = makeLabel({}, LabelStyle::Muted));
    addRow(data_ = makeLabel({}));
    data_->setObjectName("dataInUse");
    data_->setMinimumWidth(1);
}

void LaunchPanel::addSizes() {
    n_ = addSize({"N", "Elements: 1000, 1e6, 2^22, 4Mi or 76x62", makeSliderValues(kMaxSliderValue)},
                 [this](const auto& size) { request_.n = size; });
    block_ = addSize({"Block", "Threads per block: 256, 16x16 or 8x8x4", makeBlockSliderValues()},
                     [this](const auto& size) { request_.block = size; });
    grid_ =
        addSize({"Grid", "Blocks per grid: 5, 5x4, or auto to cover the elements", makeSliderValues(1 << 16)},
                [this](const auto& size) {
                    request_.grid = GridChoice{size};
                    if (request_.program && !size) request_.grid.reset();
                });
    std::vector<uint64_t> amounts = makeSliderValues(kMaxWork);
    amounts.insert(amounts.begin(), 0);
    work_ = addSize({"Work", "Extra multiply-adds for each element", amounts, true},
                    [this](const auto& size) { request_.work = toCount(size); });
    addRow(line_ = makeLabel({}, LabelStyle::Code));
    line_->setObjectName("launchLine");
    line_->setMinimumWidth(1);
    line_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    addRow(totals_ = makeLabel({}, LabelStyle::Muted));
}

void LaunchPanel::addTransfers() {
    addRow(transferWidgets_.emplace_back(makeLabel("Streams and copies", LabelStyle::Heading)), 6);
    streams_ =
        addSize({"Streams", "The number of streams. Segments are assigned to them in round-robin order",
                 makeSliderValues(kMaxStreams), true},
                [this](const auto& size) { request_.streams = toCount(size); });
    segment_ = addSize({"Segment", "Elements per kernel launch", makeSliderValues(kMaxSliderValue), true},
                       [this](const auto& size) { request_.segment = toCount(size); });
    memory_ = addChoice("Memory", "The kind of host memory", {"pageable", "pinned", "mapped"},
                        [this](int choice) { request_.memory = HostMemory(choice); });
    order_ = addChoice("Order", "The order in which the host issues the segments' copies and kernels",
                       {"depth first", "breadth first"},
                       [this](int choice) { request_.order = IssueOrder(choice); });
}

void LaunchPanel::setRequest(const Request& request) {
    request_ = request;
    showRequest();
    emit requested(request_);
}

void LaunchPanel::setSelectedLaunch(std::optional<uint64_t> index) {
    request_.program->selectedLaunch = index;
    request_.grid.reset();
    request_.block.reset();
    showRequest();
}

void LaunchPanel::showRequest() {
    const auto workload = std::ranges::find(workloads_, request_.workload, &WorkloadInfo::name);
    const bool isUserFile = request_.file.has_value();
    // A file has stream controls only if it was copied from a workload that used streams.
    const WorkloadInfo info = isUserFile ? WorkloadInfo{.elementWise = request_.streams || request_.segment}
                              : workload == workloads_.end() ? WorkloadInfo()
                                                             : *workload;
    const WorkloadDefaults& defaults = info.defaults;
    const auto segment = request_.segment ? request_.segment : defaults.segment;
    QStringList names;
    for (const WorkloadInfo& entry : workloads_) names << toQString(entry.name);
    if (isUserFile) names << toQString(request_.file->name);
    setComboBoxItems(*workload_, names);
    workload_->setCurrentIndex(isUserFile ? int(workloads_.size())
                                          : workload_->findText(toQString(info.name)));
    setTextOrHide(*summary_, toQString(info.summary));
    const bool isProgram = request_.program.has_value();
    kernelLabel_->setVisible(isUserFile && !isProgram);
    kernel_->setVisible(isUserFile && !isProgram);
    n_->setVisible(!isProgram);
    for (QWidget* widget : transferWidgets_) widget->setVisible(!isProgram);
    if (!isProgram) {
        for (SizeControl* control : {block_, grid_}) control->setEnabled(true);
    }
    setTextOrHide(*data_, formatDataFiles(request_));
    n_->setEnabled(isUserFile || request_.inputs.empty());
    n_->setValue(isUserFile || !request_.inputs.empty() ? request_.n : request_.n.value_or(defaults.n));
    block_->setValue(request_.block ? request_.block : defaults.block);
    grid_->setValue(request_.grid.value_or(defaults.grid).blocks);
    streams_->setValue(Dim3{request_.streams.value_or(defaults.streams)});
    segment_->setValue(segment ? std::optional(Dim3{*segment}) : std::nullopt);
    work_->setValue(Dim3{request_.work.value_or(0)});
    work_->setEnabled(info.takesWork);
    work_->setVisible(!isUserFile);
    for (SizeControl* control : {streams_, segment_}) control->setVisible(!isUserFile || info.elementWise);
    streams_->setEnabled(info.elementWise);
    segment_->setEnabled(info.elementWise);
    order_->setEnabled(info.elementWise);
    memory_->setCurrentIndex(int(request_.memory.value_or(defaults.memory)));
    order_->setCurrentIndex(int(request_.order.value_or(defaults.order)));
    showDevices();
}

void LaunchPanel::showProgramLaunch(const LaunchResult& result) {
    for (SizeControl* control : {block_, grid_}) control->setEnabled(result.launchIndex.has_value());
    showDeviceInfo(result);
    if (!result.launchIndex) {
        line_->setText("No launch");
        return totals_->clear();
    }
    const ProgramRun& run = *result.program;
    const ProgramLaunch& launch = run.launches[*result.launchIndex];
    block_->setResolved(launch.block, "program");
    grid_->setResolved(launch.grid, "program");
    const Dim3& grid = result.isWhatIf ? result.launch.grid : launch.grid;
    const Dim3& block = result.isWhatIf ? result.launch.block : launch.block;
    const std::string& kernel = run.calls[launch.call].function;
    const auto formatParameter = [](const Dim3& size) { return toQString(formatSize(size)).remove(','); };
    line_->setText(toQString(kernel) + (kernel.size() > 16 ? " <<<" : "<<<") + formatParameter(grid) + ", " +
                   formatParameter(block) + ">>>");
    totals_->setText(result.isWhatIf ? "This is a what-if. Clear Block and Grid to end it."
                                     : "Change Block or Grid for a what-if on this launch.");
}

void LaunchPanel::showResult(const LaunchResult& result) {
    if (result.program) return showProgramLaunch(result);
    const Launch& launch = result.launch;
    const bool isUserFile = result.request.file.has_value();
    n_->setResolved(launch.n, result.request.inputs.empty() ? "guess" : "data");
    block_->setResolved(launch.block, isUserFile ? "guess" : "auto");
    grid_->setResolved(launch.grid, isUserFile && !result.request.grid ? "guess" : "auto");
    segment_->setResolved({launch.segmentSize});
    // QLabel wraps only at spaces, so add one after a long kernel name.
    line_->setText(toQString(
        formatLaunchLine(result.kernel.name + (result.kernel.name.size() > 16 ? " " : ""), launch)));
    // Always two lines, so that the sliders below stay where they are.
    totals_->setText(formatQString(
        "{} in {}\n{} in {}", formatCount(launch.threads(), "thread"), formatCount(launch.blocks(), "block"),
        formatCount(launch.elements(), "element"), formatCount(launch.segments, "segment")));
    showDeviceInfo(result);
}

}  // namespace launchscope::ui
