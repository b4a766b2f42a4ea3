#include "intercept/capture/capture_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/data/npy.hpp"
#include "core/support/files.hpp"
#include "intercept/capture/capture_values.hpp"

namespace clcheck::layer {

MemoryUse useOf(std::size_t memory, const KernelSignature& kernel, const Snapshot& snapshot) {
    MemoryUse use;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        if (const auto part = snapshot.partOf(index); part && part->memory == memory) {
            use.users.push_back({kernel.parameters[index].type.element, part->span});
            use.isWritten = use.isWritten || kernel.parameters[index].isWritten;
        }
    }
    return use;
}

ElementType commonElementType(const std::vector<MemoryUser>& users) {
    ElementType type = users.front().element.value_or(ElementType{});
    const auto allFit = [&] {
        return std::ranges::all_of(users, [&](const MemoryUser& user) {
            return user.element && user.element->scalar == type.scalar && user.span.begin % type.size() == 0 &&
                   user.span.size % type.size() == 0;
        });
    };
    // The fourth lane of a 3-vector is saved too.
    type.lanes = type.storedLanes();
    if (!allFit()) {
        type.lanes = 1;
    }
    return allFit() ? type : ElementType{};
}

MemoryContents readMemory(const cl::CommandQueue& queue, const SavedMemory& memory) {
    const auto read = [&](const cl::Buffer& buffer) {
        std::vector<std::byte> bytes(buffer() == nullptr ? 0 : memory.size);
        if (!bytes.empty()) {
            queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
        }
        return bytes;
    };
    MemoryContents contents{read(memory.contents), read(memory.writtenMap)};
    // A case cannot say that bytes hold a copy of an unwritten value, which is as good as unwritten.
    std::ranges::replace_if(
        contents.written, [](std::byte mark) { return mark != std::byte{1}; }, std::byte{0});
    if (std::ranges::count(contents.written, std::byte{0}) == 0) {
        contents.written = {};
    }
    return contents;
}

MemoryEntry::MemoryEntry(std::filesystem::path folder, std::string name, MemoryContents contents, ElementType type,
                         const SavedImage* image)
    : folder_(std::move(folder)),
      name_(std::move(name)),
      type_(type),
      size_(contents.bytes.size()),
      isUninitialized_(!contents.written.empty() && std::ranges::count(contents.written, std::byte{1}) == 0) {
    if (image != nullptr) {
        const PixelFormat format = pixelFormatOf(image->format);
        type_ = format.type;
        imageShape_ = image->shape;
        furtherKeys_ = ", " + format.keys;
    }
    if (isUninitialized_) {
        return;
    }
    writeContents(std::move(contents.bytes));
    if (!contents.written.empty()) {
        const std::string file = name_ + "-written.npy";
        writeFileAtomically(folder_ / file, encodeNpy({ElementType{}, {size_}, std::move(contents.written)}));
        furtherKeys_ = ", written = " + tomlString(file);
    }
}

void MemoryEntry::writeContents(std::vector<std::byte> bytes) const {
    const auto shape = imageShape_.empty() ? std::vector{size_ / type_.size()} : imageShape_;
    writeFileAtomically(folder_ / (name_ + ".npy"), encodeNpy({type_, shape, std::move(bytes)}));
}

void MemoryEntry::changeType(ElementType type) {
    type_ = type;
    if (!isUninitialized_) {
        writeContents(decodeNpy(readFile(folder_ / (name_ + ".npy"))).bytes);
    }
}

std::string MemoryEntry::declaration(bool isWritten) const {
    const std::string shape =
        imageShape_.empty() ? std::to_string(size_ / type_.size()) : fmt::format("[{}]", fmt::join(imageShape_, ", "));
    const std::string keys = fmt::format(R"(type = "{}", shape = {})", type_.name(), shape);
    if (isUninitialized_) {
        return fmt::format(R"({{ {}, role = "scratch" }})", keys);
    }
    return fmt::format(R"({{ {}, file = {}{}, role = "{}" }})", keys, tomlString(name_ + ".npy"), furtherKeys_,
                       isWritten ? "inout" : "in");
}

std::string MemoryEntry::alias(ByteSpan span) const {
    const std::string part =
        fmt::format(", offset = {}, size = {}", span.begin / type_.size(), span.size / type_.size());
    return fmt::format("{{ buffer = {}{} }}", tomlString(name_), span.size == size_ ? "" : part);
}

}  // namespace clcheck::layer
