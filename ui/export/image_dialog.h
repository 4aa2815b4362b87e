#pragma once

#include <QFileDialog>

#include "export/image_export.h"

class QComboBox;
class QLabel;

namespace launchscope::ui {

/// Prompts for a file and a size, and saves the image. If saving fails, it stays open and shows the error.
class ImageDialog : public QFileDialog {
    Q_OBJECT

public:
    /// Deletes itself when it is closed.
    ImageDialog(QWidget* parent, ImageExport imageExport, const QString& name, QSize size);
    /// Saves each export under the chosen file name with the export's name appended.
    ImageDialog(QWidget* parent, std::vector<NamedImageExport> imageExports, const QString& name, QSize size);

    void done(int result) override;

private:
    bool confirmOverwrite(const QString& file);
    /// Returns false if the user cancelled.
    bool save(const QString& file);

    std::vector<NamedImageExport> imageExports_;
    QComboBox* size_;
    QLabel* problem_;
};

void copyImageToClipboard(QWidget* parent, const ImageExport& imageExport, QSize size);

}  // namespace launchscope::ui
