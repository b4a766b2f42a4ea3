#include "cases/write/infer/data_flow.hpp"

#include <algorithm>

namespace clcheck {
namespace {

/// The inputs of a launch on which its faults may depend.
struct TellingInputs {
    LaunchInputs values;
    LaunchInputs order;
    std::map<std::string, LaunchInputs> byFault;
};

/// A buffer's range does not say which combinations of its values the program keeps to.
bool isOfValueRange(Kind kind) {
    return kind == Kind::Overflow || kind == Kind::Truncation || kind == Kind::Signedness;
}

void addChecks(const KernelSlice& slice, const Residue& residue, LaunchInputs addresses, TellingInputs& inputs) {
    for (const slice::Check& check : slice.checks) {
        const std::optional<Rule> rule = ruleOf(check);
        if (!isOpen(check, residue) || (rule && infoOf(*rule).severity == Severity::Warning)) {
            continue;
        }
        if (rule && isOfValueRange(infoOf(*rule).kind)) {
            inputs.byFault[idOf(*rule)] |= check.inputs;
        } else if (rule == Rule::ObjectBounds || rule == Rule::ArrayExtent || rule == Rule::Misaligned) {
            // Its inputs include what is loaded, which cannot bear on the address.
            inputs.values |= {check.inputs.bits & addresses.bits};
        } else {
            inputs.values |= check.inputs;
        }
    }
}

TellingInputs tellingInputsOf(const DraftLaunch& launch, const proof::Proof& proof) {
    const KernelEffects& effects = launch.recorded.signature.effects;
    if (!launch.study->slice || effects.followsStoredAddresses || effects.pollsMemory) {
        return {.values = LaunchInputs::parameters()};
    }
    const KernelSlice& slice = *launch.study->slice;
    const Residue& residue = proof.residue;
    LaunchInputs buffers;
    for (std::size_t index = 0; index < launch.entries.size(); ++index) {
        buffers |= launch.entries[index] != nullptr ? LaunchInputs::parameter(index) : LaunchInputs{};
    }
    TellingInputs inputs{.values = residue.isEverything || residue.mayNotEnd ? slice.loopInputs : LaunchInputs{}};
    for (const slice::Object& object : slice.objects) {
        inputs.order |= object.accessInputs;
        const auto index = static_cast<std::size_t>(object.parameter);
        const BufferEntry* entry = index < launch.entries.size() ? launch.entries[index] : nullptr;
        if (entry != nullptr && !entry->isWhollyWritten) {
            const auto& reach = proof.arguments[index].reach;
            const bool isSettled = reach && reach->needed.empty() && reach->written.contains(reach->writable);
            inputs.values |= isSettled ? LaunchInputs{} : object.accessInputs;
        }
        if (object.space != AddressSpace::Private && residue.mayRace(object.id) && object.accessInputs.meets(buffers)) {
            inputs.values |= object.accessInputs;
            // Data may send several work-items to one place, for which other data has one value.
            inputs.byFault[std::string(nameOf(Kind::Race))] |= object.isWritten ? buffers : LaunchInputs{};
        }
    }
    addChecks(slice, residue, inputs.order, inputs);
    inputs.order |= slice.loopInputs;
    return inputs;
}

Reliance relianceOn(std::size_t argument, const TellingInputs& inputs) {
    Reliance reliance{inputs.values.hasParameter(argument), inputs.order.hasParameter(argument)};
    for (const auto& [fault, bearing] : inputs.byFault) {
        if (bearing.hasParameter(argument)) {
            reliance.faults.insert(fault);
        }
    }
    return reliance;
}

}  // namespace

void learnFromLaunch(const DraftLaunch& launch) {
    const auto& [recorded, entries, study] = launch;
    const std::vector<Parameter>& parameters = recorded.signature.parameters;
    std::vector<bool> partlyWritten(entries.size());
    std::vector<std::size_t> buffers;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (entries[index] != nullptr) {
            buffers.push_back(index);
            partlyWritten[index] = !entries[index]->isWhollyWritten;
            // What a later launch only reads lies between launches, and a reference need not give it.
            entries[index]->isOutput = false;
        }
    }
    const proof::Proof proof = study->prove(recorded, partlyWritten);
    const TellingInputs inputs = tellingInputsOf(launch, proof);
    for (const std::size_t index : buffers) {
        BufferEntry& entry = *entries[index];
        const auto& part = std::get<BufferBinding>(recorded.bindings[index]);
        const bool isWhole = part.size == entry.size();
        entry.addPart(part.offset, part.size);
        entry.addUser(parameters[index],
                      isWhole ? layoutsOfArgument(*study, recorded, index) : std::vector<RowStrides>{});
        entry.isOutput = entry.isOutput || parameters[index].isWritten;
        const auto& reach = proof.arguments[index].reach;
        entry.isWhollyWritten =
            entry.isWhollyWritten || (isWhole && reach && reach->written.contains(Span{0, part.size}));
        if (!parameters[index].isRead) {
            continue;
        }
        entry.addReliance(relianceOn(index, inputs));
        for (const std::size_t output : buffers) {
            if (parameters[output].isWritten) {
                entries[output]->addSource(entry);
            }
        }
    }
}

void learnFromCopy(const DraftCopy& copy) {
    BufferEntry& from = *copy.from;
    BufferEntry& to = *copy.to;
    from.addPart(copy.fromOffset, copy.size);
    to.addPart(copy.toOffset, copy.size);
    to.addSource(from);
    to.isWhollyWritten = from.isWhollyWritten && (to.isWhollyWritten || copy.size == to.size());
    to.isOutput = !copy.isFromHost;
    (copy.isFromHost ? from : to).model = copy.isFromHost ? &to : &from;
}

}  // namespace clcheck
