#include "cases/write/buffer_entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cases/write/toml_values.hpp"
#include "core/data/npy.hpp"
#include "core/support/files.hpp"
#include "engine/recording/image_constants.hpp"

namespace clcheck {
namespace {

auto useOf(const Parameter& parameter) {
    return std::tie(parameter.type.spelling, parameter.type.size, parameter.isRead, parameter.isWritten,
                    parameter.isCast, parameter.isOnlyAtomic, parameter.writtenBytesVary);
}

/// The types that suit all of these parameters, the most telling first.
std::vector<ElementLayout> commonTypesOf(const std::vector<Parameter>& users) {
    if (users.empty()) {
        return {};
    }
    const ValueType& first = users.front().type;
    const auto allAre = [&](const auto& isAlike) { return std::ranges::all_of(users, isAlike, &Parameter::type); };
    if (!first.element) {
        const bool isOneStruct =
            allAre([&](const ValueType& type) { return type.spelling == first.spelling && type.size == first.size; });
        return isOneStruct ? std::vector{ElementLayout::of(first)} : std::vector<ElementLayout>{};
    }
    std::vector<ElementLayout> types;
    const Scalar scalar = first.element->scalar;
    if (allAre([&](const ValueType& type) { return type.element && type.element->scalar == scalar; })) {
        // The fourth lane of a 3-vector is saved too.
        types = {ElementLayout::of(ElementType{scalar, first.element->storedLanes()}),
                 ElementLayout::of(ElementType{scalar})};
    }
    return types;
}

}  // namespace

BufferEntry::BufferEntry(std::filesystem::path folder, std::string name, RecordedBuffer buffer)
    : folder_(std::move(folder)),
      name_(std::move(name)),
      buffer_(std::move(buffer)),
      isUninitialized_(buffer_.written.empty() ? buffer_.startsUninitialized()
                                               : std::ranges::count(buffer_.written, 1) == 0),
      hasMask_(!isUninitialized_ && std::ranges::count(buffer_.written, 0) != 0),
      hasExpected_(!buffer_.expected.empty()),
      granule_(buffer_.byteCount) {
    isWhollyWritten = startsWritten();
    const std::vector<std::uint8_t> written = std::exchange(buffer_.written, {});
    if (hasMask_) {
        const auto marks = std::as_bytes(std::span(written));
        writeFileAtomically(folder_ / (name_ + "-written.npy"),
                            encodeNpy({ElementType{}, {size()}, {marks.begin(), marks.end()}}));
    }
    buffer_.contents.bytes.resize(isUninitialized_ ? 0 : size());
    buffer_.contents.bytes.shrink_to_fit();
}

void BufferEntry::addUser(const Parameter& parameter, const std::vector<RowStrides>& layouts) {
    if (std::ranges::none_of(users_, [&](const Parameter& known) { return useOf(known) == useOf(parameter); })) {
        users_.push_back(parameter);
    }
    std::ranges::copy_if(layouts, std::back_inserter(layouts_),
                         [&](const RowStrides& layout) { return std::ranges::count(layouts_, layout) == 0; });
}

void BufferEntry::addPart(std::size_t offset, std::size_t size) {
    granule_ = std::gcd(granule_, std::gcd(offset, size));
}

void BufferEntry::addSource(BufferEntry& source) {
    if (&source != this && sources_.insert(&source).second) {
        source.addReliance(reliance_);
    }
}

void BufferEntry::addReliance(const Reliance& more) {
    const Reliance before = reliance_;
    reliance_.onValues = reliance_.onValues || more.onValues;
    reliance_.onOrder = reliance_.onOrder || more.onOrder;
    reliance_.faults.insert(more.faults.begin(), more.faults.end());
    if (reliance_ != before) {
        std::ranges::for_each(sources_, [&](BufferEntry* source) { source->addReliance(reliance_); });
    }
}

ElementLayout BufferEntry::chooseElement() const {
    const bool isGiven = buffer_.image || (buffer_.element.type && buffer_.element.size > 1) ||
                         (hasExpected_ && buffer_.contents.shape.size() > 1 && buffer_.element.type);
    std::vector<ElementLayout> types = isGiven ? std::vector{buffer_.element} : commonTypesOf(users_);
    if (users_.empty() && model != nullptr) {
        types.push_back(model->element_);
    }
    const auto fitting = std::ranges::find_if(
        types, [&](const ElementLayout& type) { return type.size != 0 && granule_ % type.size == 0; });
    return fitting != types.end() ? *fitting : ElementLayout::of(ElementType{});
}

Shape BufferEntry::chooseShape() const {
    const Shape& given = buffer_.contents.shape;
    if ((buffer_.image || given.size() > 1) && volumeOf(given, element_.size) == size()) {
        return given;
    }
    if (users_.empty() && model != nullptr && model->size() == size() && model->element_.size == element_.size) {
        return model->shape_;
    }
    std::set<Shape> shapes;
    for (const RowStrides& layout : layouts_) {
        shapes.insert(shapeWith(layout, size(), element_.size));
    }
    return shapes.size() == 1 && !shapes.begin()->empty() ? *shapes.begin() : Shape{size() / element_.size};
}

void BufferEntry::saveArray(const std::string& suffix, std::vector<std::byte> bytes) const {
    Array array{element_.type.value_or(ElementType{}), shape_, std::move(bytes)};
    array.type.lanes = array.type.storedLanes();
    if (!element_.type) {
        array.shape.push_back(element_.size);
    }
    writeFileAtomically(folder_ / (name_ + suffix), encodeNpy(array));
}

bool BufferEntry::save() {
    const ElementLayout element = chooseElement();
    const bool isFirst = shape_.empty();
    const bool hasNewType = isFirst || element.name != element_.name;
    element_ = element;
    if (const Shape shape = chooseShape(); hasNewType || shape != shape_) {
        shape_ = shape;
        const auto take = [&](std::vector<std::byte>& bytes, const char* suffix) {
            return isFirst ? std::exchange(bytes, {}) : decodeNpy(readFile(folder_ / (name_ + suffix))).bytes;
        };
        if (!isUninitialized_) {
            std::vector<std::byte> bytes = take(buffer_.contents.bytes, ".npy");
            const auto& own = users_.empty() ? std::nullopt : users_.front().type.element;
            summary_ = summarizeContents(bytes, element_, own && own->lanes == 3 && element_.slots.size() == 4);
            saveArray(".npy", std::move(bytes));
        }
        if (hasExpected_) {
            saveArray("-expected.npy", take(buffer_.expected, "-expected.npy"));
        }
    }
    return hasNewType && !isFirst;
}

std::string BufferEntry::role() const {
    const bool isCompared = isOutput || hasExpected_ || buffer_.isOutput();
    if (!isUninitialized_) {
        return isCompared ? R"(role = "inout")" : R"(role = "in")";
    }
    if (!isCompared) {
        return R"(role = "scratch")";
    }
    const bool isOut = buffer_.role == Role::Out ||
                       (isWhollyWritten && std::ranges::count(users_, true, &Parameter::writtenBytesVary) == 0);
    return isOut ? R"(role = "out")" : R"(role = "inout", written = false)";
}

std::string BufferEntry::refill() const {
    const BufferEntry& used = users_.empty() && model != nullptr ? *model : *this;
    const auto isAny = [&](bool Parameter::*fact) { return std::ranges::count(used.users_, true, fact) != 0; };
    if (!startsWritten() || buffer_.rowLength != 0) {
        return {};
    }
    // Such as the zeros that a sum starts from, and the numbers that a kernel relies on.
    const bool isStart =
        isAny(&Parameter::isWritten) &&
        (summary_.isZero || size() == element_.size || isAny(&Parameter::isOnlyAtomic) || !isAny(&Parameter::isRead));
    if (!summary_.theSame.empty() && isStart) {
        return summary_.theSame;
    }
    // Bytes that stand for other types could become anything.
    const bool isContainer =
        element_.size == 1 && !buffer_.image &&
        std::ranges::any_of(used.users_, [](const Parameter& user) { return user.isCast || user.type.size != 1; });
    if (isContainer || used.users_.empty() || reliance_.onValues || (reliance_.onOrder && summary_.isAscending) ||
        summary_.likeThese.empty()) {
        return {};
    }
    return reliance_.faults.empty()
               ? summary_.likeThese
               : fmt::format(R"({}, allow = ["{}"])", summary_.likeThese, fmt::join(reliance_.faults, R"(", ")"));
}

bool BufferEntry::canResize() const {
    return !buffer_.image && buffer_.rowLength == 0 && (isUninitialized_ || !refill().empty());
}

std::string BufferEntry::declaration(const std::string& shapeText) const {
    Shape shape = shape_;
    const bool hasPitch = buffer_.rowLength != 0 && shape == buffer_.contents.shape;
    shape.back() = hasPitch ? buffer_.rowLength : shape.back();
    const std::string numbers =
        shape.size() == 1 ? std::to_string(shape.front()) : fmt::format("[{}]", fmt::join(shape, ", "));
    std::vector<std::string> keys;
    const auto addIf = [&](bool isWanted, const std::string& text) { keys.insert(keys.end(), isWanted ? 1 : 0, text); };
    addIf(element_.type.has_value(), "type = " + tomlString(element_.name));
    keys.push_back("shape = " + (shapeText.empty() ? numbers : shapeText));
    addIf(hasPitch, "pitch = " + std::to_string(shape_.back()));
    addIf(!isUninitialized_, "file = " + tomlString(name_ + ".npy"));
    addIf(hasMask_, "written = " + tomlString(name_ + "-written.npy"));
    if (buffer_.image) {
        keys.push_back(fmt::format(R"(channel_order = "{}", channel_type = "{}")",
                                   constantWithValue(channelOrders, buffer_.image->channelOrder).name,
                                   constantWithValue(channelTypes, buffer_.image->channelType).name));
    }
    keys.push_back(role());
    addIf(hasExpected_, "expected = " + tomlString(name_ + "-expected.npy"));
    const std::string tolerance = toleranceKeys(buffer_.tolerance);
    addIf(!tolerance.empty(), "tolerance = { " + tolerance + " }");
    const std::string others = refill();
    addIf(!others.empty(), "refill = { " + others + " }");
    const std::string comment =
        remark.empty() && !element_.type ? "of " + element_.name.substr(0, element_.name.find('\n')) : remark;
    return fmt::format("{{ {} }}{}", fmt::join(keys, ", "), comment.empty() ? "" : "  # " + comment);
}

std::string BufferEntry::alias(const BufferBinding& part) const {
    const std::string keys =
        fmt::format(", offset = {}, size = {}", part.offset / element_.size, part.size / element_.size);
    return fmt::format("{{ buffer = {}{} }}", tomlString(name_), part.size == size() ? "" : keys);
}

}  // namespace clcheck
