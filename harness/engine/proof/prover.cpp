#include "engine/proof/prover.hpp"

#include <bit>
#include <map>

#include "engine/proof/evaluator.hpp"

namespace clcheck::proof {
namespace {

// Some milliseconds, which is less than loading a checked kernel takes.
constexpr std::int64_t mostSteps = 400'000;
constexpr unsigned mostSplits = 32;
constexpr std::size_t mostParts = 16;
constexpr std::size_t mostDigits = 24;

/// Where the kernel cannot tell groups apart, each work-item counts as one.
std::array<std::size_t, 3> groupOf(const LaunchFacts& launch) {
    const Range& range = launch.range;
    constexpr std::size_t largestId = std::size_t{1} << 36U;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const bool hasWholeGroups =
            range.local && (*range.local)[axis] != 0 && range.global[axis] % (*range.local)[axis] == 0;
        if (launch.dependsOnGroupSize && !hasWholeGroups) {
            throw NoProof{"the sizes of its groups are not known, or differ"};
        }
        if (range.global[axis] > largestId || range.offset[axis] > largestId) {
            throw NoProof{"its ids are too large"};
        }
    }
    return launch.dependsOnGroupSize ? *range.local : std::array<std::size_t, 3>{1, 1, 1};
}

/// Objects that overlap have one number.
std::size_t storageOf(const KernelSlice& slice, const LaunchFacts& launch, std::size_t object) {
    const int parameter = slice.objects[object].parameter;
    return parameter < 0 ? launch.arguments.size() + object : launch.arguments[parameter].storage;
}

std::vector<bool> objectsToLog(const KernelSlice& slice, const LaunchFacts& launch) {
    std::vector<bool> isWritten(launch.arguments.size() + slice.objects.size());
    for (std::size_t object = 0; object < slice.objects.size(); ++object) {
        if (slice.objects[object].isWritten && slice.objects[object].space != AddressSpace::Private) {
            isWritten[storageOf(slice, launch, object)] = true;
        }
    }
    std::vector<bool> isLogged;
    for (const slice::Object& object : slice.objects) {
        const ArgumentFacts* argument = object.parameter < 0 ? nullptr : &launch.arguments[object.parameter];
        isLogged.push_back(isWritten[storageOf(slice, launch, isLogged.size())] ||
                           (argument != nullptr && (argument->isPartlyWritten || argument->wantsFootprint)));
    }
    return isLogged;
}

bool hasBarrier(const std::vector<slice::Instruction>& code) {
    return std::ranges::any_of(code, [](const slice::Instruction& instruction) {
        return instruction.op == slice::Op::Barrier || hasBarrier(instruction.body);
    });
}

/// What is left to the device, the costliest first.
auto burdenOf(const Proof& proof) {
    const auto lacksEffect = [](const ArgumentProof& own) {
        return own.reach && !own.reach->written.contains(own.reach->writable);
    };
    const Residue& residue = proof.residue;
    return std::tuple(
        residue.isEverything, residue.racing.size() + residue.mapped.size(),
        residue.sites.size() + static_cast<std::size_t>(std::ranges::count_if(proof.arguments, lacksEffect)));
}

void concludeMarks(const Trail& trail, unsigned count, Proof& proof) {
    enum class Reached : char { No, Perhaps, Certainly };
    std::vector<Reached> reached(count);
    for (const auto& [mark, isCertain] : trail.marks) {
        if (mark < count) {
            reached[mark] = std::max(reached[mark], isCertain ? Reached::Certainly : Reached::Perhaps);
        }
    }
    for (unsigned mark = 0; mark < count; ++mark) {
        if (reached[mark] != Reached::No) {
            (reached[mark] == Reached::Certainly ? proof.certainMarks : proof.possibleMarks).push_back(mark);
        }
    }
}

}  // namespace

struct Prover::Constants {
    std::vector<Value> values;
};

Prover::Prover(KernelSlice slice)
    : slice_(std::move(slice)), constants_(std::make_unique<Constants>()), hasBarriers_(hasBarrier(slice_.code)) {
    for (const slice::Constant& constant : slice_.constants) {
        constants_->values.push_back({{constant.isNegative ? -Wide{constant.magnitude} : Wide{constant.magnitude}},
                                      constant.isReal ? RealRange::around(constant.real) : RealRange{}});
    }
}

Prover::~Prover() = default;

Trail Prover::follow(const LaunchFacts& launch, bool isThorough) const {
    const Evaluator::Setting setting{
        slice_, constants_->values, launch, groupOf(launch), objectsToLog(slice_, launch), hasBarriers_, isThorough};
    Trail trail;
    std::vector<LaunchPart> waiting{LaunchPart::whole(launch.range, setting.group)};
    std::int64_t stepsLeft = isThorough ? mostSteps / 4 : mostSteps;
    for (unsigned finished = 0, splits = 0; !waiting.empty();) {
        const LaunchPart part = std::move(waiting.back());
        waiting.pop_back();
        const Trail::Position position = trail.position();
        const bool maySplit =
            splits < mostSplits && finished + waiting.size() < mostParts && part.digits.size() < mostDigits;
        try {
            Evaluator(setting, part, finished, maySplit, trail, stepsLeft).evaluate();
            ++finished;
        } catch (const DigitSplit& request) {
            ++splits;
            trail.returnTo(position);
            std::ranges::move(part.split(request), std::back_inserter(waiting));
        }
    }
    return trail;
}

Proof Prover::conclude(const LaunchFacts& launch, const Trail& trail) const {
    Proof proof{.residue = {.mayNotEnd = trail.mayNotEnd},
                .arguments = std::vector<ArgumentProof>(launch.arguments.size()),
                .siteInputs = trail.mayNotEnd ? slice_.loopInputs : LaunchInputs{}};
    for (const std::uint32_t index : trail.openChecks) {
        const slice::Check& check = slice_.checks[index];
        check.mapOf < 0 ? void(proof.residue.sites.insert(check.site))
                        : void(proof.residue.mapped.insert(static_cast<unsigned>(check.mapOf)));
        proof.siteInputs |= check.inputs;
    }
    concludeMarks(trail, slice_.coverage.marks, proof);
    std::map<std::size_t, std::vector<PlacedAccess>> byStorage;
    for (const LoggedAccess& access : trail.accesses) {
        const int parameter = slice_.objects[access.object].parameter;
        byStorage[storageOf(slice_, launch, access.object)].push_back(
            {&access, &slice_.accesses[access.access],
             parameter < 0 ? 0 : launch.arguments[parameter].offsetInStorage});
    }
    std::map<std::size_t, bool> races;
    for (const auto& [storage, accesses] : byStorage) {
        races[storage] =
            mayRace(accesses, slice_.objects[accesses.front().logged->object].space == AddressSpace::Local, trail);
    }
    for (unsigned index = 0; index < slice_.objects.size(); ++index) {
        const slice::Object& object = slice_.objects[index];
        const std::size_t storage = storageOf(slice_, launch, index);
        if (races.contains(storage) && races[storage]) {
            proof.residue.racing.insert(object.id);
        }
        if (object.parameter < 0 || object.space == AddressSpace::Local) {
            continue;
        }
        const ArgumentFacts& argument = launch.arguments[object.parameter];
        ArgumentProof& own = proof.arguments[object.parameter];
        std::vector<PlacedAccess> accesses;
        std::ranges::copy_if(byStorage[storage], std::back_inserter(accesses),
                             [&](const PlacedAccess& access) { return access.logged->object == index; });
        if (argument.isPartlyWritten) {
            std::vector<Lattice> common;
            for (const auto& [stored, lattice] : trail.commonStores) {
                if (stored == index) {
                    common.push_back(lattice);
                }
            }
            own.reach = reachOf(accesses, std::move(common), argument.size());
        }
        if (argument.wantsFootprint) {
            own.footprint = footprintOf(accesses, static_cast<std::size_t>(object.parameter), argument.size());
        }
        own.mayReadOwnStores = proof.residue.racing.contains(object.id) || mayReadOwnStores(byStorage[storage]);
    }
    return proof;
}

Proof Prover::withoutProof(const LaunchFacts& launch, std::string obstacle) const {
    Proof proof{.obstacle = std::move(obstacle),
                .arguments = std::vector<ArgumentProof>(launch.arguments.size()),
                .siteInputs = slice_.loopInputs};
    for (const slice::Check& check : slice_.checks) {
        proof.siteInputs |= check.inputs;
    }
    for (unsigned mark = 0; mark < slice_.coverage.marks; ++mark) {
        proof.possibleMarks.push_back(mark);
    }
    return proof;
}

Proof Prover::attempt(const LaunchFacts& launch, bool isThorough) const try {
    return conclude(launch, follow(launch, isThorough));
} catch (const NoProof& failure) {
    return withoutProof(launch, failure.reason);
}

std::string Prover::keyOf(const LaunchFacts& launch) const {
    std::string key;
    const auto append = [&](const auto& plain) { key.append(reinterpret_cast<const char*>(&plain), sizeof plain); };
    const Range& range = launch.range;
    append(std::array{range.global, range.offset, range.local.value_or(Triple{}), Triple{range.dimensions, 0, 0}});
    for (std::size_t index = 0; const ArgumentFacts& argument : launch.arguments) {
        const std::size_t wishes = (argument.isPartlyWritten ? 1 : 0) + (argument.wantsFootprint ? 2 : 0);
        append(std::array{argument.extent, Triple{argument.storage, argument.offsetInStorage, wishes}});
        key.append(reinterpret_cast<const char*>(argument.bytes.data()),
                   slice_.codeInputs.hasParameter(index++) ? argument.bytes.size() : 0);
    }
    return key;
}

Proof Prover::prove(const LaunchFacts& launch) {
    constexpr std::size_t mostKept = 16;
    std::string key = keyOf(launch);
    const std::lock_guard lock(mutex_);
    if (const auto known = std::ranges::find(latest_, key, &decltype(latest_)::value_type::first);
        known != latest_.end()) {
        return known->second;
    }
    if (latest_.size() == mostKept) {
        latest_.pop_front();
    }
    return latest_.emplace_back(std::move(key), proveAnew(launch)).second;
}

Proof Prover::proveAnew(const LaunchFacts& launch) {
    const auto isDue = [&](bool isThorough) {
        constexpr std::uint64_t alwaysTried = 4;
        const std::uint64_t number = ++launchesSinceSuccess_.at(isThorough ? 1 : 0);
        return number <= alwaysTried || std::has_single_bit(number);
    };
    if (!slice_.obstacle.empty() || !isDue(false)) {
        return withoutProof(launch, slice_.obstacle.empty() ? "earlier launches had no proof" : slice_.obstacle);
    }
    Proof proof = attempt(launch, false);
    if (burdenOf(proof) != decltype(burdenOf(proof)){} && isDue(true)) {
        if (Proof thorough = attempt(launch, true); burdenOf(thorough) < burdenOf(proof)) {
            proof = std::move(thorough);
            launchesSinceSuccess_[1] = 0;
        }
    }
    if (!proof.residue.isEverything) {
        launchesSinceSuccess_[0] = 0;
    }
    return proof;
}

}  // namespace clcheck::proof
