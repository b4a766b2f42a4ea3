#include "tools/fix_program/calls/call_editor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clcheck::fix {
namespace {

void join(CallGroup& group, const SeenCall& call, const std::vector<std::string>& sites) {
    group.calls.push_back(&call);
    group.sites.insert(sites.begin(), sites.end());
}

}  // namespace

CallEditor::CallEditor(const std::vector<SeenCall>& seen, const KernelSources& known, const CallLines& lines)
    : calls(seen), sources(known), lines_(lines) {
    for (const SeenCall& call : calls) {
        if (call.kind >= CallKind::CreateBuffer && call.kind <= CallKind::CreateImage) {
            creations_.emplace(call.fields[CallField::Memory], &call);
        }
    }
}

std::vector<CallGroup> CallEditor::groups(
    const std::function<std::vector<std::string>(const SeenCall&)>& sitesOf) const {
    std::map<std::string, std::size_t> positions;
    std::vector<CallGroup> byStack;
    std::map<std::string, CallGroup> byLine;
    for (const SeenCall& call : calls) {
        const std::vector<std::string> sites = sitesOf(call);
        if (sites.empty()) {
            continue;
        }
        std::string stacks = call.kernel;
        std::string lines = call.kernel;
        for (const std::string& site : sites) {
            const Location& line = lines_.at(site);
            stacks += site;
            lines += line.line == 0 ? site : fmt::format("{}:{} ", line.file, line.line);
        }
        const auto [position, isNew] = positions.emplace(stacks, byStack.size());
        byStack.resize(positions.size());
        join(byStack[position->second], call, sites);
        join(byLine[lines], call, sites);
    }
    for (auto& [lines, group] : byLine) {
        if (std::ranges::count(byStack, group.sites, &CallGroup::sites) == 0) {
            group.isInCallee = true;
            byStack.push_back(std::move(group));
        }
    }
    return byStack;
}

std::vector<CallGroup> CallEditor::groups(CallKind kind) const {
    return groups([&](const SeenCall& call) { return std::vector(call.kind == kind ? 1 : 0, call.site); });
}

const SeenCall* CallEditor::creationOf(std::uint64_t memory) const {
    return creations_.contains(memory) ? creations_.at(memory) : nullptr;
}

std::uint64_t CallEditor::sizeOfMemory(std::uint64_t memory) const {
    return creations_.contains(memory) ? creations_.at(memory)->fields[CallField::Size] : 0;
}

std::string CallEditor::nameOfMemory(std::uint64_t memory) const {
    const SeenCall* creation = creationOf(memory);
    const char* noun = creation != nullptr && creation->kind == CallKind::CreateImage ? "image" : "buffer";
    const Location place = creation == nullptr ? Location{} : lines_.at(creation->site);
    if (place.line == 0) {
        return fmt::format("the program's {} number {}", noun, memory);
    }
    std::vector<std::uint64_t> ofLine;
    for (const auto& [number, other] : creations_) {
        const Location& line = lines_.at(other->site);
        ofLine.insert(ofLine.end(), line.file == place.file && line.line == place.line ? 1 : 0, number);
    }
    const std::string where = fmt::format("made at {}:{}", place.file, place.line);
    return ofLine.size() == 1
               ? fmt::format("the {} {}", noun, where)
               : fmt::format("{} {} of the {} {}", noun, std::ranges::find(ofLine, memory) - ofLine.begin() + 1,
                             ofLine.size(), where);
}

std::vector<std::uint64_t> CallEditor::otherMemory(std::uint64_t memory, const SeenCall& call) const {
    constexpr std::size_t most = 8;
    const SeenCall* own = creationOf(memory);
    std::vector<std::uint64_t> others;
    for (const auto& [number, creation] : creations_) {
        const bool isAlike =
            own == nullptr || (own->kind == CallKind::CreateImage) == (creation->kind == CallKind::CreateImage);
        if (number != memory && isAlike && creation < &call) {
            others.push_back(number);
        }
    }
    std::ranges::stable_sort(others, {}, [&](std::uint64_t other) {
        return std::pair(sizeOfMemory(other) != sizeOfMemory(memory),
                         std::max(other, memory) - std::min(other, memory));
    });
    others.resize(std::min(others.size(), most));
    return others;
}

std::map<std::uint64_t, std::string> CallEditor::sizesAround(const SeenCall& launch) const {
    constexpr long double largestSize = 1U << 30U;
    const KernelSignature* signature = sources.signatureOf(launch);
    std::map<std::uint64_t, std::string> scalars;
    std::map<std::uint64_t, std::string> sizes;
    for (std::size_t index = 0; signature != nullptr && index < launch.arguments.size(); ++index) {
        const Parameter& parameter = signature->parameters[index];
        const SeenArgument& argument = launch.arguments[index];
        const SeenCall* creation = creationOf(argument.memory);
        if (creation != nullptr && creation->kind == CallKind::CreateImage) {
            sizes.emplace(creation->fields[CallField::Extent0], "the width of `" + parameter.name + "`");
            sizes.emplace(creation->fields[CallField::Extent1], "the height of `" + parameter.name + "`");
        } else if (creation != nullptr && parameter.type.size != 0) {
            sizes.emplace(creation->fields[CallField::Size] / parameter.type.size,
                          "the length of `" + parameter.name + "`");
        } else if (const auto& type = parameter.type.element;
                   type && type->lanes == 1 && !isFloating(type->scalar) && argument.bytes.size() == type->size()) {
            const long double value = numberIn(argument.bytes, type->scalar);
            scalars.emplace(value > 0 && value < largestSize ? value : 0, "`" + parameter.name + "`");
        }
    }
    scalars.merge(sizes);
    scalars.erase(0);
    return scalars;
}

void CallEditor::add(const CallGroup& group, const FieldFormulas& formulas, int cost, CallPart part,
                     const Describe& describe) {
    ProgramEdit edit{.cost = cost + group.cost, .part = part, .isInCallee = group.isInCallee};
    CallEdit& change = edit.plan.calls.emplace_back(CallEdit{.formulas = formulas});
    std::string effect;
    for (const SeenCall* call : group.calls) {
        const CallFields fields = applied(formulas, call->fields);
        if (change.sites.emplace(call->kind, call->site).second) {
            edit.sites.push_back(call->site);
        }
        if (fields != call->fields) {
            edit.message = edit.message.empty() ? describe(call->fields, fields) : edit.message;
            effect += fmt::format("{}:{};", call - calls.data(), fmt::join(fields.values, ","));
        }
    }
    if (!effect.empty()) {
        add(std::move(edit), effect);
    }
}

void CallEditor::add(const CallGroup& group, const FieldFormulas& formulas, int cost, const std::string& message) {
    add(group, formulas, cost, CallPart::Any, [&](const CallFields&, const CallFields&) { return message; });
}

void CallEditor::add(ProgramEdit edit, const std::string& effect) {
    const auto [known, isNew] = byEffect_.emplace(effect, edits_.size());
    if (isNew) {
        edits_.push_back(std::move(edit));
    } else if (edit.cost < edits_[known->second].cost) {
        edits_[known->second] = std::move(edit);
    }
}

std::vector<ProgramEdit> listCallEdits(const std::vector<SeenCall>& calls, const KernelSources& sources,
                                       const CallLines& lines) {
    CallEditor editor(calls, sources, lines);
    for (const auto propose :
         {proposeLaunchEdits, proposeArgumentEdits, proposeTransferEdits, proposeMemoryEdits, proposeOptionEdits}) {
        propose(editor);
    }
    return editor.take();
}

}  // namespace clcheck::fix
