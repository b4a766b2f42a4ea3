// What the entry of a checked kernel does for memory that is known by its address; see
// driver/commands/addressed_memory.hpp.

#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/rewrite/origins.hpp"

namespace clcheck {

void KernelEntry::takeAddressedArguments() {
    for (unsigned id = lostObject + 1; id < rewriter_.objects.size(); ++id) {
        const Addressed addressed = rewriter_.objects[id].addressed;
        if (addressed == Addressed::Variable || addressed == Addressed::Blocks) {
            parameters_ += fmt::format("{}{} clc_reached{}", parameters_.empty() ? "" : ", ",
                                       addressed == Addressed::Blocks ? "__global const ulong *" : "ulong", id);
        }
    }
}

void KernelEntry::setUpAddressedObjects() {
    for (unsigned id = lostObject + 1; id < rewriter_.objects.size(); ++id) {
        const std::string argument = fmt::format("clc_reached{}", id);
        if (rewriter_.objects[id].addressed == Addressed::Blocks) {
            field("__global const ulong *", "blocks", argument);
        } else if (rewriter_.objects[id].addressed == Addressed::Variable) {
            field("__global void *", fmt::format("variable{}", id), "(__global void *)(size_t)" + argument);
            if (rewriter_.pointsTo.escaped().contains(id)) {
                const Pointer start{.value = argument, .origin = {{.objects = {id}}, std::to_string(id)}};
                line(noteEscape(rewriter_, start, AddressSpace::Global));
            }
        }
    }
}

}  // namespace clcheck
