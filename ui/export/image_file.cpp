#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>

#include "data/launch_format.h"
#include "export/image_export.h"
#include "export/image_size.h"
#include "export/saved_file.h"
#include "export/svg_device.h"
#include "graphics/background_task.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::ui {
namespace {

/// Runs `use` on the thread that must paint `imageExport`. Fonts belong to the painting thread, so `use` must
/// contain all painting on the device.
template <class Use>
void runOnPaintThread(const ImageExport& imageExport, const Use& use) {
    if (imageExport.needsUiThread) return runOnUiThread(use);
    use();
}

void paintOn(QPaintDevice& device, const ImageExport& imageExport, QSize size) {
    QPainter painter(&device);
    imageExport.paint(painter, size);
}

void writePng(QIODevice& out, const ImageExport& imageExport, QSize size) {
    QImage image = renderImage(imageExport, size);
    const int dotsPerMetre = qRound(getDotsPerInch(size) / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    if (!image.save(&out, "PNG")) throw InputError("There is not enough memory to encode the PNG image.");
}

void writeSvg(QIODevice& out, const ImageExport& imageExport, QSize size) {
    SvgDevice svg(size, getDotsPerInch(size));
    runOnPaintThread(imageExport, [&] { paintOn(svg, imageExport, size); });
    svg.writeTo(out);
}

void writePdf(QIODevice& out, const ImageExport& imageExport, QSize size) {
    runOnPaintThread(imageExport, [&] {
        QPdfWriter pdf(&out);
        pdf.setCreator("launchscope");
        pdf.setResolution(getDotsPerInch(size));
        pdf.setPageSize(
            QPageSize(QSizeF(size) / pdf.resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        if (!imageExport.needsUiThread) return paintOn(pdf, imageExport, size);
        QPainter page(&pdf);
        ForwardingPaintDevice forwardingDevice(page, size);
        paintOn(forwardingDevice, imageExport, size);
    });
}

auto getImageWriter(const QString& file) {
    const QString extension = QFileInfo(file).suffix().toLower();
    if (extension == "png") return writePng;
    if (extension == "svg") return writeSvg;
    if (extension == "pdf") return writePdf;
    throw InputError(formatText("\"{}\" must end in .png, .svg or .pdf.", file.toStdString()));
}

}  // namespace

QSize validateImageSize(const Dim3& size) {
    if (size.rank() != 2 || std::min(size.x, size.y) < kMinImageSide ||
        std::max(size.x, size.y) > kMaxImageSide) {
        throw InputError(
            formatText("An image cannot have the size {}. Write it like 1920x1080, with each side from {} "
                       "to {} pixels.",
                       formatSize(size), kMinImageSide, formatGroupedInteger(kMaxImageSide)));
    }
    return {int(size.x), int(size.y)};
}

int getDotsPerInch(QSize imageSize) {
    return getDotsPerInch(Dim3{uint64_t(imageSize.width()), uint64_t(imageSize.height())});
}

QString makeViewFileName(const QString& file, const QString& view) {
    return view.isEmpty() ? file : QString(file).insert(file.lastIndexOf('.'), "-" + view);
}

void checkImageExtension(const QString& file) {
    getImageWriter(file);
}

QImage renderImage(const ImageExport& imageExport, QSize size) {
    // An alpha channel makes Qt use greyscale antialiasing for text instead of subpixel antialiasing.
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) throw InputError("There is not enough memory for an image of this size.");
    image.fill(Qt::white);
    runOnPaintThread(imageExport, [&] { paintOn(image, imageExport, size); });
    return std::move(image).convertToFormat(QImage::Format_RGB32);
}

void saveImage(const ImageExport& imageExport, QSize size, const QString& file) {
    const auto write = getImageWriter(file);
    saveFile(file.toStdString(), [&](const Sink& sink) {
        QBuffer bytes;
        bytes.open(QIODevice::WriteOnly);
        write(bytes, imageExport, size);
        sink({bytes.data().begin(), bytes.data().end()});
    });
}

}  // namespace launchscope::ui
