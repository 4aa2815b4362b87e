#include "export/svg_device.h"

#include <QBuffer>
#include <QPainterPath>

#include "graphics/text.h"

namespace launchscope::ui {
namespace {

QString formatPathData(const QPainterPath& path) {
    std::string data;
    QPointF start;
    for (int i = 0; i < path.elementCount(); ++i) {
        const QPainterPath::Element point = path.elementAt(i);
        if (point.isMoveTo()) start = point;
        data += formatText("{}{:.7g} {:.7g}", "MLC "[point.type], point.x, point.y);
        const bool last = i + 1 == path.elementCount() || path.elementAt(i + 1).isMoveTo();
        if (last && !point.isMoveTo() && QPointF(point) == start) data += 'Z';
    }
    return toQString(data);
}

}  // namespace

bool SvgDevice::begin(QPaintDevice* /*device*/) {
    xml_.writeStartDocument();
    xml_.writeStartElement("svg");
    xml_.writeAttribute("xmlns", "http://www.w3.org/2000/svg");
    xml_.writeAttribute("xmlns:xlink", "http://www.w3.org/1999/xlink");
    xml_.writeAttribute("xml:space", "preserve");
    xml_.writeAttribute("width", formatQString("{:.6g}in", double(size().width()) / dotsPerInch_));
    xml_.writeAttribute("height", formatQString("{:.6g}in", double(size().height()) / dotsPerInch_));
    xml_.writeAttribute("viewBox", formatQString("0 0 {} {}", size().width(), size().height()));
    xml_.writeTextElement("title", "launchscope");
    xml_.writeStartElement("g");
    return true;
}

bool SvgDevice::end() {
    xml_.writeEndDocument();
    return true;
}

void SvgDevice::writeTo(QIODevice& out) const {
    const QByteArrayView link = R"(xlink:href=")";  // Painted text has its quotes escaped.
    qsizetype done = 0;
    for (const QImage& image : images_) {
        const qsizetype gap = text_.indexOf(link, done) + link.size();
        QBuffer png;
        image.save(&png, "PNG");
        out.write(text_.sliced(done, gap - done) + "data:image/png;base64," + png.data().toBase64());
        done = gap;
    }
    out.write(text_.sliced(done));
}

void SvgDevice::drawImage(const QRectF& box, const QImage& image, const QRectF& part,
                          Qt::ImageConversionFlags /*flags*/) {
    QImage shown = image.copy(part.toRect());
    if (shown.isNull()) return;
    images_.push_back(std::move(shown));
    beginShape("image");
    setBox(box);
    xml_.writeAttribute("preserveAspectRatio", "none");
    xml_.writeAttribute("xlink:href", "");
    xml_.writeEndElement();
}

void SvgDevice::drawTextItem(const QPointF& origin, const QTextItem& item) {
    if (item.text().isEmpty()) return QPaintEngine::drawTextItem(origin, item);
    static const QRegularExpression kNotInXml(R"([\x00-\x1f\x{fffe}\x{ffff}])");
    const QFont font = item.font();
    beginShape("text");
    setNumber("x", origin.x());
    setNumber("y", origin.y());
    const char* generic = font.styleHint() == QFont::Monospace ? "monospace" : "sans-serif";
    xml_.writeAttribute("font-family", "'" + font.families().join("', '") + "', " + generic);
    setNumber("font-size", QFontInfo(font).pixelSize());
    if (font.weight() != QFont::Normal) setNumber("font-weight", font.weight());
    if (font.italic()) xml_.writeAttribute("font-style", "italic");
    // textLength preserves the layout in a viewer that lacks the font.
    setNumber("textLength", item.width());
    xml_.writeAttribute("lengthAdjust", "spacingAndGlyphs");
    setPaint("fill", state->pen().brush());
    xml_.writeCharacters(item.text().replace(kNotInXml, " "));
    xml_.writeEndElement();
}

void SvgDevice::writePath(const QPainterPath& path, const QBrush& fill) {
    const QPen pen = state->pen();
    beginShape("path");
    xml_.writeAttribute("d", formatPathData(path));
    setPaint("fill", fill);
    if (pen.style() != Qt::NoPen) setStroke(pen);
    xml_.writeEndElement();
}

void SvgDevice::setStroke(const QPen& pen) {
    const double scale = pen.isCosmetic() ? std::sqrt(std::abs(state->transform().determinant())) : 1;
    const double width = (pen.widthF() == 0 ? 1 : pen.widthF()) / scale;
    setPaint("stroke", pen.brush());
    setNumber("stroke-width", width);
    if (pen.capStyle() != Qt::FlatCap)
        xml_.writeAttribute("stroke-linecap", pen.capStyle() == Qt::RoundCap ? "round" : "square");
    if (pen.joinStyle() != Qt::MiterJoin) xml_.writeAttribute("stroke-linejoin", "round");
    QStringList dashes;
    for (const double dash : pen.dashPattern()) dashes << QString::number(dash * width);
    if (!dashes.isEmpty()) xml_.writeAttribute("stroke-dasharray", dashes.join(' '));
}

void SvgDevice::setPaint(const QString& name, const QBrush& brush) {
    xml_.writeAttribute(name, brush.style() == Qt::NoBrush ? "none" : brush.color().name());
    if (brush.color().alpha() != 255) setNumber(name + "-opacity", brush.color().alphaF());
}

void SvgDevice::setNumber(const QString& name, double value) {
    xml_.writeAttribute(name, QString::number(value, 'g', 7));
}

void SvgDevice::setBox(const QRectF& box) {
    setNumber("x", box.x());
    setNumber("y", box.y());
    setNumber("width", box.width());
    setNumber("height", box.height());
}

void SvgDevice::beginShape(const char* element) {
    updateClipGroup();
    xml_.writeCharacters("\n");
    xml_.writeStartElement(element);
    const QTransform to = state->transform();
    if (!to.isIdentity()) {
        xml_.writeAttribute("transform",
                            formatQString("matrix({:.7g} {:.7g} {:.7g} {:.7g} {:.7g} {:.7g})", to.m11(),
                                          to.m12(), to.m21(), to.m22(), to.dx(), to.dy()));
    }
    if (state->opacity() < 1) setNumber("opacity", state->opacity());
}

void SvgDevice::updateClipGroup() {
    const QRectF clip = getClipBounds();
    if (clip_ == clip) return;
    clip_ = clip;
    xml_.writeEndElement();
    xml_.writeStartElement("clipPath");
    xml_.writeAttribute("id", formatQString("clip{}", ++clipCount_));
    xml_.writeEmptyElement("rect");
    setBox(clip);
    xml_.writeEndElement();
    xml_.writeStartElement("g");
    xml_.writeAttribute("clip-path", formatQString("url(#clip{})", clipCount_));
}

}  // namespace launchscope::ui
