#include "layer/capture/capture_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "case/npy.hpp"
#include "layer/capture/capture_values.hpp"
#include "support/files.hpp"

namespace clcheck::layer {
namespace {

/// A buffer argument, with its parameter.
struct MemoryUser {
    const Parameter* parameter;
    ByteSpan span;
};

/// The kernel's own type if all users agree on it, else bytes: any other would be found as a reinterpretation.
ElementType commonElementType(const std::vector<MemoryUser>& users) {
    ElementType type = users.front().parameter->type.element.value_or(ElementType{});
    const auto allFit = [&] {
        return std::ranges::all_of(users, [&](const MemoryUser& user) {
            const auto& element = user.parameter->type.element;
            return element && element->scalar == type.scalar && user.span.begin % type.size() == 0 &&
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

class ArgumentWriter {
public:
    ArgumentWriter(std::filesystem::path folder, const KernelSignature& kernel, const Snapshot& snapshot)
        : folder_(std::move(folder)), kernel_(kernel), snapshot_(snapshot), queue_(snapshot.context, snapshot.device) {}

    std::string write() {
        for (std::size_t index = 0; index < kernel_.parameters.size(); ++index) {
            const Parameter& parameter = kernel_.parameters[index];
            addLine(parameter.name, std::visit([&](const auto& argument) { return entryOf(parameter, argument); },
                                               snapshot_.arguments[index]));
        }
        return lines_;
    }

private:
    void addLine(const std::string& name, const std::string& entry) { lines_ += tomlKey(name) + " = " + entry + "\n"; }

    static std::string entryOf(const Parameter& parameter, const ValueArgument& value) {
        return valueEntry(parameter.type, value.bytes);
    }
    static std::string entryOf(const Parameter& /*parameter*/, const LocalArgument& local) {
        return fmt::format("{{ local = {} }}", local.size);
    }
    static std::string entryOf(const Parameter& /*parameter*/, SavedNull /*null*/) { return "{ null = true }"; }
    static std::string entryOf(const Parameter& /*parameter*/, const SavedSampler& sampler) {
        return samplerEntry(sampler);
    }

    std::string entryOf(const Parameter& parameter, const SavedImage& image) {
        const auto [type, formatKeys] = pixelFormatOf(image.format);
        const std::string file =
            writeArray(parameter.name, {type, image.shape, read(snapshot_.memories[image.memory].contents)});
        return fmt::format(R"({{ type = "{}", shape = [{}], file = {}, role = "{}", {} }})", type.name(),
                           fmt::join(image.shape, ", "), file, parameter.isWritten ? "inout" : "in", formatKeys);
    }

    std::string entryOf(const Parameter& parameter, const SavedBuffer& buffer) {
        const SavedMemory& memory = snapshot_.memories[buffer.memory];
        const auto users = usersOf(buffer.memory);
        const ElementType type = commonElementType(users);
        const bool isWhole = buffer.span.size == memory.size;
        if (!entryByMemory_.contains(buffer.memory)) {
            // No parameter can have a name with a hyphen.
            const std::string name = isWhole ? parameter.name : parameter.name + "-parent";
            const bool isWritten =
                std::ranges::any_of(users, [](const MemoryUser& user) { return user.parameter->isWritten; });
            std::string entry = memoryEntry(name, memory, type, isWritten);
            entryByMemory_[buffer.memory] = name;
            if (isWhole) {
                return entry;
            }
            addLine(name, entry);
        }
        const std::string part =
            fmt::format(", offset = {}, size = {}", buffer.span.begin / type.size(), buffer.span.size / type.size());
        return fmt::format("{{ buffer = {}{} }}", tomlString(entryByMemory_[buffer.memory]), isWhole ? "" : part);
    }

    std::string memoryEntry(const std::string& name, const SavedMemory& memory, ElementType type, bool isWritten) {
        const std::size_t count = memory.size / type.size();
        auto marks = memory.writtenMap() == nullptr ? std::vector<std::byte>() : read(memory.writtenMap);
        // A case cannot say that bytes hold a copy of an unwritten value, which is as good as unwritten.
        std::ranges::replace_if(
            marks, [](std::byte mark) { return mark != std::byte{1}; }, std::byte{0});
        const std::size_t unwritten = std::ranges::count(marks, std::byte{0});
        std::string keys = fmt::format(R"(type = "{}", shape = {})", type.name(), count);
        if (unwritten == memory.size) {
            return fmt::format(R"({{ {}, role = "scratch" }})", keys);
        }
        keys += ", file = " + writeArray(name, {type, {count}, read(memory.contents)});
        if (unwritten != 0) {
            keys += ", written = " + writeArray(name + "-written", {ElementType{}, {memory.size}, marks});
        }
        return fmt::format(R"({{ {}, role = "{}" }})", keys, isWritten ? "inout" : "in");
    }

    [[nodiscard]] std::vector<MemoryUser> usersOf(std::size_t memory) const {
        std::vector<MemoryUser> users;
        for (std::size_t index = 0; index < kernel_.parameters.size(); ++index) {
            const auto* buffer = std::get_if<SavedBuffer>(&snapshot_.arguments[index]);
            if (buffer != nullptr && buffer->memory == memory) {
                users.push_back({&kernel_.parameters[index], buffer->span});
            }
        }
        return users;
    }

    [[nodiscard]] std::vector<std::byte> read(const cl::Buffer& buffer) const {
        std::vector<std::byte> bytes(buffer.getInfo<CL_MEM_SIZE>());
        queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
        return bytes;
    }

    /// Returns the file's name, quoted.
    [[nodiscard]] std::string writeArray(const std::string& name, const Array& array) const {
        writeFileAtomically(folder_ / (name + ".npy"), encodeNpy(array));
        return tomlString(name + ".npy");
    }

    std::filesystem::path folder_;
    const KernelSignature& kernel_;
    const Snapshot& snapshot_;
    cl::CommandQueue queue_;  ///< A new one, since the program's may be held up.
    std::map<std::size_t, std::string> entryByMemory_;
    std::string lines_;
};

}  // namespace

std::string writeCapturedArguments(const std::filesystem::path& folder, const KernelSignature& kernel,
                                   const Snapshot& snapshot) {
    return ArgumentWriter(folder, kernel, snapshot).write();
}

}  // namespace clcheck::layer
