#include "cases/read/make_buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cases/data/data_file.hpp"
#include "cases/data/generate.hpp"
#include "cases/data/input_file.hpp"
#include "cases/data/literal_elements.hpp"
#include "cases/data/png.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

class BufferMaker {
public:
    explicit BufferMaker(const BufferRequest& request)
        : request_(request), spec_(std::get<BufferSpec>(request.argument.form)), shape_(spec_.shape) {}

    RecordedBuffer make() {
        auto [given, expected] = readAndLayOut();
        if (spec_.contents || !(buffer_.startsUninitialized() || spec_.isUnwritten)) {
            const Contents random{request_.argument.place, Generated{}};
            buffer_.contents.bytes =
                padded(given.empty() ? generate(spec_.contents.value_or(random)) : std::move(given));
        }
        if (spec_.isUnwritten) {
            buffer_.written.assign(buffer_.byteCount, 0);
            buffer_.contents.bytes.resize(buffer_.byteCount);
        }
        if (!spec_.patch.empty()) {
            buffer_.contents.bytes.resize(buffer_.byteCount);
            applyPatch(spec_.patch, buffer_.element, buffer_.contents.bytes);
        }
        if (spec_.expected) {
            buffer_.expected = padded(expected.empty() ? generate(*spec_.expected) : std::move(expected));
        }
        if (!spec_.written.empty()) {
            readWrittenMask();
        }
        return std::move(buffer_);
    }

    BufferExtent measure() {
        if (shape_.empty() && (spec_.type || request_.parameter != nullptr)) {
            readAndLayOut();
        }
        requireSize();
        return {volumeOf(shape_) / shape_.back(), shape_.back(), storedShape().back()};
    }

private:
    /// Returns the first and the expected contents, where they are spelt out.
    std::pair<std::vector<std::byte>, std::vector<std::byte>> readAndLayOut() {
        buffer_ = {.name = request_.argument.name,
                   .role = spec_.role,
                   .element = chooseElement(),
                   .tolerance = spec_.tolerance,
                   .save = spec_.save};
        auto given = readLiteral(spec_.contents);
        auto expected = readLiteral(spec_.expected, &buffer_.unheld);
        readLiteral(spec_.shapedLike);
        layOut();
        return {std::move(given), std::move(expected)};
    }

    [[nodiscard]] bool isImage() const {
        return request_.parameter != nullptr && request_.parameter->kind == ParameterKind::Image;
    }

    [[nodiscard]] ElementLayout chooseElement() const {
        if (spec_.type) {
            return ElementLayout::of(*spec_.type);
        }
        return isImage() ? ElementLayout::of(ElementType{Scalar::Float, 4})
                         : ElementLayout::of(request_.parameter->type);
    }

    /// Empty for contents that are generated. The first literal contents give the shape, if the case does not.
    std::vector<std::byte> readLiteral(const std::optional<Contents>& contents, UnheldValues* unheld = nullptr) {
        if (!contents) {
            return {};
        }
        if (const auto* generated = std::get_if<Generated>(&contents->source)) {
            const Pattern& pattern = generated->pattern;
            if (unheld != nullptr && buffer_.element.type && pattern.fill == Fill::Constant) {
                unheld->note(pattern.constant, buffer_.element.type->scalar, looksLikeInteger(pattern.constant));
            }
            return {};
        }
        return contents->place.blame(buffer_.name, [&] {
            Elements elements = literalElements(*contents, buffer_.element, shape_, unheld);
            if (shape_.empty()) {
                shape_ = elements.shape;
            }
            requireShape(elements.shape);
            return std::move(elements.bytes);
        });
    }

    void requireShape(const Shape& given) const {
        const bool includesPadding = spec_.pitch != 0 && volumeOf(given) == volumeOf(storedShape());
        if (volumeOf(given) != volumeOf(shape_) && !includesPadding) {
            throw Error(fmt::format("the shape {} has {}, but the data has {}{}", formatShape(shape_),
                                    counted(volumeOf(shape_), "element"), grouped(volumeOf(given)),
                                    given.size() > 1 ? ", as " + formatShape(given) : ""));
        }
        if (given.size() > 1 && given.size() == shape_.size() && given != shape_ && !includesPadding) {
            throw Error(fmt::format("the shape is {}, but that of the data is {}; the slowest dimension comes first",
                                    formatShape(shape_), formatShape(given)));
        }
    }

    [[nodiscard]] Shape storedShape() const {
        Shape stored = shape_;
        stored.back() = std::max(stored.back(), spec_.pitch);
        return stored;
    }

    void requireSize() const {
        if (shape_.empty()) {
            throw Error("the buffer needs a size: give it 'shape', 'values' or 'file'");
        }
    }

    void layOut() {
        requireSize();
        if (spec_.pitch != 0 && spec_.pitch < shape_.back()) {
            throw Error(fmt::format("the pitch, {}, is less than a row of {} elements", spec_.pitch, shape_.back()));
        }
        buffer_.rowLength = spec_.pitch > shape_.back() ? shape_.back() : 0;
        buffer_.byteCount = volumeOf(storedShape(), buffer_.element.size);
        if (buffer_.byteCount > request_.largestBuffer) {
            throw Error(fmt::format("it takes {} bytes, and the device's limit for a buffer is {}",
                                    grouped(buffer_.byteCount), grouped(request_.largestBuffer)));
        }
        buffer_.contents = {buffer_.element.type.value_or(ElementType{}), storedShape()};
        if (!buffer_.element.type) {
            buffer_.contents.shape.push_back(buffer_.element.size);
        }
        if (isImage()) {
            buffer_.image = chooseImageFormat(request_.parameter->type.spelling, spec_, buffer_.contents.type, shape_);
        } else if (request_.parameter != nullptr && (spec_.channelOrder || spec_.channelType)) {
            throw Error("'channel_order' and 'channel_type' are for images, but the kernel takes a pointer");
        }
        if (extensionOf(spec_.save) == ".png" && (!buffer_.element.type || !fitsPng(buffer_.contents))) {
            throw Error("a PNG holds rows of `uchar` or `ushort` with up to 4 channels; save this buffer as .npy");
        }
    }

    [[nodiscard]] std::vector<std::byte> generate(const Contents& contents) const {
        return contents.place.blame(buffer_.name, [&] {
            return generateElements(std::get<Generated>(contents.source), buffer_.element, shape_,
                                    streamKey(request_.seed, buffer_.name), request_.extentOf);
        });
    }

    /// Junk in the padding of an input shows when a kernel uses it.
    [[nodiscard]] std::vector<std::byte> padded(std::vector<std::byte> bytes) const {
        if (bytes.size() == buffer_.byteCount) {
            return bytes;
        }
        std::vector<std::byte> stored(buffer_.byteCount, std::byte{0x5a});
        copyRows(bytes, stored, volumeOf(shape_) / shape_.back());
        return stored;
    }

    void readWrittenMask() {
        const auto mask = readDataFile(spec_.written, ElementLayout::of(ElementType{}), {}).bytes;
        const std::size_t elements = buffer_.byteCount / buffer_.element.size;
        if (mask.size() != buffer_.byteCount && mask.size() != elements) {
            throw Error(fmt::format("'written' has {}, but the buffer has {} in {}", counted(mask.size(), "value"),
                                    counted(elements, "element"), counted(buffer_.byteCount, "byte")));
        }
        const std::size_t bytesPerValue = buffer_.byteCount / mask.size();
        buffer_.written.reserve(buffer_.byteCount);
        for (const std::byte value : mask) {
            buffer_.written.insert(buffer_.written.end(), bytesPerValue, value == std::byte{0} ? 0 : 1);
        }
    }

    const BufferRequest& request_;
    const BufferSpec& spec_;
    Shape shape_;  ///< Without the pitch.
    RecordedBuffer buffer_;
};

}  // namespace

BufferBinding partOf(const std::vector<RecordedBuffer>& buffers, std::size_t index, const AliasSpec& part) {
    const RecordedBuffer& buffer = buffers[index];
    const std::size_t size = buffer.element.size;
    const std::size_t count = buffer.byteCount / size;
    const std::size_t length = part.size.value_or(count - std::min(part.offset, count));
    if (length == 0 || length > count || part.offset > count - length || (buffer.image && length != count)) {
        throw Error(buffer.image
                        ? "an image is passed whole"
                        : fmt::format("{} from {} on do not lie in '{}', which has {}", counted(length, "element"),
                                      grouped(part.offset), buffer.name, grouped(count)));
    }
    return {index, part.offset * size, length * size};
}

BufferExtent measureBuffer(const BufferRequest& request) {
    return request.argument.place.blame(request.argument.name, [&] { return BufferMaker(request).measure(); });
}

RecordedBuffer makeBuffer(const BufferRequest& request) {
    return request.argument.place.blame(request.argument.name, [&] { return BufferMaker(request).make(); });
}

}  // namespace clcheck
