#include "intercept/capture/capture_arguments.hpp"

#include <map>

#include "intercept/capture/capture_memory.hpp"
#include "intercept/capture/capture_values.hpp"

namespace clcheck::layer {

std::string writeCapturedArguments(const std::filesystem::path& folder, const KernelSignature& kernel,
                                   const Snapshot& snapshot) {
    // A new one, since the program's may be held up.
    const cl::CommandQueue queue(snapshot.context, snapshot.device);
    std::map<std::size_t, MemoryEntry> entries;
    std::string lines;
    const auto addLine = [&](const std::string& name, const std::string& value) {
        lines += tomlKey(name) + " = " + value + "\n";
    };
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        const SavedArgument& argument = snapshot.arguments[index];
        const auto part = snapshot.partOf(index);
        if (!part) {
            addLine(parameter.name, entryWithoutMemory(parameter, argument));
            continue;
        }
        if (!entries.contains(part->memory)) {
            const SavedMemory& memory = snapshot.memories[part->memory];
            const bool isWhole = part->span.size == memory.size;
            const MemoryUse use = useOf(part->memory, kernel, snapshot);
            // No parameter can have a name with a hyphen.
            const MemoryEntry& entry =
                entries
                    .try_emplace(part->memory, folder, parameter.name + (isWhole ? "" : "-parent"),
                                 readMemory(queue, memory), commonElementType(use.users),
                                 std::get_if<SavedImage>(&argument))
                    .first->second;
            addLine(entry.name(), entry.declaration(use.isWritten));
            if (isWhole) {
                continue;
            }
        }
        addLine(parameter.name, entries.at(part->memory).alias(part->span));
    }
    return lines;
}

}  // namespace clcheck::layer
