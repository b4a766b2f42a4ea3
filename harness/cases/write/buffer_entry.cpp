#include "cases/write/buffer_entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cases/write/toml_values.hpp"
#include "core/data/npy.hpp"
#include "core/support/files.hpp"
#include "engine/recording/image_constants.hpp"

namespace clcheck {

BufferEntry::BufferEntry(std::filesystem::path folder, std::string name, const RecordedBuffer& buffer,
                         std::vector<std::byte> bytes, const std::vector<std::uint8_t>& written)
    : folder_(std::move(folder)),
      name_(std::move(name)),
      type_(buffer.contents.type),
      size_(buffer.byteCount),
      isUninitialized_(!written.empty() && std::ranges::count(written, 1) == 0) {
    if (buffer.image) {
        imageShape_ = buffer.contents.shape;
        furtherKeys_ = fmt::format(R"(, channel_order = "{}", channel_type = "{}")",
                                   constantWithValue(channelOrders, buffer.image->channelOrder).name,
                                   constantWithValue(channelTypes, buffer.image->channelType).name);
    }
    if (isUninitialized_) {
        return;
    }
    writeContents(std::move(bytes));
    if (!written.empty()) {
        const std::string file = name_ + "-written.npy";
        const auto marks = std::as_bytes(std::span(written));
        writeFileAtomically(folder_ / file, encodeNpy({ElementType{}, {size_}, {marks.begin(), marks.end()}}));
        furtherKeys_ = ", written = " + tomlString(file);
    }
}

void BufferEntry::writeContents(std::vector<std::byte> bytes) const {
    const auto shape = imageShape_.empty() ? std::vector{size_ / type_.size()} : imageShape_;
    writeFileAtomically(folder_ / (name_ + ".npy"), encodeNpy({type_, shape, std::move(bytes)}));
}

void BufferEntry::addUser(const Parameter& parameter, const BufferBinding& part) {
    const ElementType own = parameter.type.element.value_or(ElementType{});
    // The fourth lane of a 3-vector is saved too.
    ElementType type = std::exchange(hasUser_, true) ? type_ : ElementType{own.scalar, own.storedLanes()};
    const auto fits = [&] { return own.scalar == type.scalar && (size_ | part.offset | part.size) % type.size() == 0; };
    type.lanes = fits() ? type.lanes : 1;
    type = fits() ? type : ElementType{};
    if (imageShape_.empty() && std::exchange(type_, type) != type && !isUninitialized_) {
        writeContents(decodeNpy(readFile(folder_ / (name_ + ".npy"))).bytes);
    }
}

std::string BufferEntry::declaration() const {
    const std::string shape =
        imageShape_.empty() ? std::to_string(size_ / type_.size()) : fmt::format("[{}]", fmt::join(imageShape_, ", "));
    const std::string keys = fmt::format(R"(type = "{}", shape = {})", type_.name(), shape);
    if (isUninitialized_) {
        return fmt::format(R"({{ {}, role = "scratch" }}{})", keys, remark);
    }
    return fmt::format(R"({{ {}, file = {}{}, role = "{}" }}{})", keys, tomlString(name_ + ".npy"), furtherKeys_,
                       isOutput ? "inout" : "in", remark);
}

std::string BufferEntry::alias(const BufferBinding& part) const {
    const std::string keys =
        fmt::format(", offset = {}, size = {}", part.offset / type_.size(), part.size / type_.size());
    return fmt::format("{{ buffer = {}{} }}", tomlString(name_), part.size == size_ ? "" : keys);
}

}  // namespace clcheck
