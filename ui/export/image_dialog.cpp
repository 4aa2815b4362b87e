#include "export/image_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QGridLayout>
#include <QMessageBox>

#include "export/image_size.h"
#include "export/output_paths.h"
#include "graphics/background_task.h"
#include "graphics/widgets.h"
#include "support/error.h"

namespace launchscope::ui {

ImageDialog::ImageDialog(QWidget* parent, ImageExport imageExport, const QString& name, QSize size)
    : ImageDialog(parent, std::vector<NamedImageExport>{{{}, std::move(imageExport)}}, name, size) {}

ImageDialog::ImageDialog(QWidget* parent, std::vector<NamedImageExport> imageExports, const QString& name,
                         QSize size)
    : QFileDialog(parent, imageExports.size() == 1 ? "Save image" : "Export all views, each as NAME-VIEW"),
      imageExports_(std::move(imageExports)),
      size_(new QComboBox),
      problem_(makeLabel({}, LabelStyle::Error)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setOption(DontUseNativeDialog);  // A native dialog cannot hold the size field.
    setOption(DontConfirmOverwrite, imageExports_.size() > 1);
    setAcceptMode(AcceptSave);
    setNameFilters({"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"});
    setDefaultSuffix("png");
    selectFile(name + ".png");
    connect(this, &QFileDialog::filterSelected, this,
            [this](const QString& filter) { setDefaultSuffix(filter.first(3).toLower()); });

    problem_->setObjectName("problem");
    size_->setObjectName("size");
    size_->setEditable(true);
    QString chosen = formatQString("{}x{}", size.width(), size.height());
    for (const SizePreset& preset : kSizePresets) {
        const QString pixels = formatQString("{}x{}", preset.pixels.x, preset.pixels.y);
        size_->addItem(
            formatQString("{}  ({}, {} pixels)", preset.name, preset.description, pixels.toStdString()));
        if (pixels == chosen) chosen = size_->itemText(size_->count() - 1);
    }
    size_->setCurrentText(chosen);
    size_->setToolTip("Choose a size, or type one in pixels, such as 800x600");
    auto* grid = qobject_cast<QGridLayout*>(layout());
    const int row = grid->rowCount();
    grid->addWidget(new QLabel("Size:"), row, 0);
    grid->addWidget(size_, row, 1);
    grid->addWidget(problem_, row + 1, 0, 1, -1);
    resize(820, 500);
}

bool ImageDialog::confirmOverwrite(const QString& file) {
    const auto fileExists = [&](const NamedImageExport& view) {
        return QFileInfo::exists(makeViewFileName(file, view.name));
    };
    return imageExports_.size() == 1 || std::ranges::none_of(imageExports_, fileExists) ||
           QMessageBox::question(this, "launchscope",
                                 "Files with these names already exist. Replace them?") == QMessageBox::Yes;
}

bool ImageDialog::save(const QString& file) {
    const QSize size =
        validateImageSize(parseImageSize(size_->currentText().section("  (", 0, 0).toStdString()));
    checkImageExtension(file);
    Paths outputs;
    for (const NamedImageExport& view : imageExports_)
        outputs.emplace_back(makeViewFileName(file, view.name).toStdString());
    checkOutputPaths(outputs, getInputPaths(*this));
    return confirmOverwrite(file) && runInBackground(this, "Drawing…", [&](const std::stop_token& stop) {
               for (const NamedImageExport& view : imageExports_) {
                   throwIfStopped(stop);
                   saveImage(view.imageExport, size, makeViewFileName(file, view.name));
               }
           });
}

void ImageDialog::done(int result) {
    try {
        if (result == Accepted && !save(selectedFiles().value(0))) return;
        QFileDialog::done(result);
        // The focus is otherwise lost where the progress dialog closes in the same instant.
        parentWidget()->activateWindow();
    } catch (const InputError& error) {
        problem_->setText(error.what());
    }
}

void copyImageToClipboard(QWidget* parent, const ImageExport& imageExport, QSize size) {
    QImage image;
    runInBackground(parent, "Drawing…",
                    [&](const std::stop_token&) { image = renderImage(imageExport, size); });
    QApplication::clipboard()->setImage(image);
}

}  // namespace launchscope::ui
