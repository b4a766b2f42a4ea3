// The instructions that touch memory, and barriers.

#include "engine/proof/evaluator.hpp"

namespace clcheck::proof {

std::uint64_t Evaluator::sizeOfObject(unsigned object) const {
    const slice::Object& described = setting_.slice.objects[object];
    return described.parameter < 0 ? described.size : setting_.launch.arguments[described.parameter].size();
}

bool Evaluator::followsStores(unsigned object) const {
    const slice::Object& described = setting_.slice.objects[object];
    return described.mapCheck != slice::noCheck ||
           (described.parameter >= 0 && setting_.launch.arguments[described.parameter].isPartlyWritten);
}

void Evaluator::log(LoggedAccess access, const Path& path) {
    const Domain& domain = path.domain;
    access.part = partNumber_;
    access.phase = path.phase;
    access.bound = domain.boundOf(access.offset);
    for (Symbol digit = 0; digit < part_.digits.size(); ++digit) {
        access.box.push_back({digit, domain.rangeOf(digit)});
        access.lanes |= part_.digits[digit].isLane ? std::uint64_t{1} << digit : 0;
    }
    access.digits = static_cast<unsigned>(access.box.size());
    for (const Symbol round : openRounds_) {
        access.box.push_back({round, domain.rangeOf(round)});
    }
    access.freeSymbols = static_cast<unsigned>(access.box.size());
    for (const Term& term : access.offset.terms) {
        if (!domain.traitsOf(term.symbol).isFree) {
            access.box.push_back({term.symbol, domain.rangeOf(term.symbol)});
        }
    }
    access.isExact = domain.isExact() && domain.hasOnlyFreeSymbols(domain.simplified(access.offset));
    trail_.accesses.push_back(std::move(access));
}

void Evaluator::touch(const Instruction& instruction, Path& path) {
    const slice::Access& access = setting_.slice.accesses[instruction.number];
    const auto object = static_cast<unsigned>(constantOf(instruction.a, path));
    const slice::Object& described = setting_.slice.objects.at(object);
    const Affine& offset = valueOf(instruction.b, path).integer;
    if (described.size == 0 && described.parameter < 0) {
        throw NoProof{"it follows a null pointer"};
    }
    if (access.isWrite && !path.kept.empty()) {
        const Interval reach = path.domain.boxOf(offset);
        std::erase_if(path.kept, [&](const KeptValue& kept) {
            return kept.object == object && kept.offset < reach.high + access.size &&
                   reach.low < kept.offset + sizeOf(kept.type);
        });
    }
    if (isCounting_) {
        return;
    }
    if (!path.domain.keepsWithin(offset, {0, Wide{sizeOfObject(object)} - Wide{access.size}})) {
        leaveOpen(access.boundsCheck);
    }
    bool isCovered = true;
    for (const slice::Piece& piece : followsStores(object) ? access.pieces : std::span<const slice::Piece>()) {
        if (!access.isWrite) {
            isCovered = isCovered && path.stores.covers(object, offset, piece, path.domain);
        } else if (auto bytes = Lattice::spanAt(offset.constant + piece.begin, offset.constant + piece.end)) {
            path.stores.add({object, described.space == AddressSpace::Local, false, offset.terms, std::move(*bytes)});
        }
    }
    leaveOpen(isCovered ? slice::noCheck : described.mapCheck);
    if (setting_.isLogged[object]) {
        log({.access = instruction.number, .object = object, .offset = offset, .findsOwnStore = isCovered}, path);
    }
}

void Evaluator::declare(const Instruction& instruction, Path& path) {
    const auto object = static_cast<unsigned>(constantOf(instruction.a, path));
    std::erase_if(path.kept, [&](const KeptValue& kept) { return kept.object == object; });
    path.stores.forget(object);
    if (instruction.number == 1 && followsStores(object)) {
        path.stores.add({.object = object, .bytes = Lattice::spanAt(0, sizeOfObject(object)).value_or(Region())});
    }
}

const Value* Evaluator::load(const Instruction& instruction, const Path& path) {
    const auto object = static_cast<unsigned>(constantOf(instruction.a, path));
    const slice::Object& described = setting_.slice.objects.at(object);
    const Affine& offset = valueOf(instruction.b, path).integer;
    const Interval bound = path.domain.boundOf(offset);
    const auto size = static_cast<std::int64_t>(sizeOf(instruction.type));
    const bool isAligned = offset.constant % size == 0 &&
                           std::ranges::all_of(offset.terms, [&](const Term& term) { return term.factor % size == 0; });
    if (!described.table.empty() && described.tableType == instruction.type && isAligned &&
        bound.within({0, Wide{described.size} - size})) {
        const auto entries = std::span(described.table)
                                 .subspan(static_cast<std::size_t>(bound.low / size),
                                          static_cast<std::size_t>(bound.high / size - bound.low / size + 1));
        const Value& first = valueOf(entries.front(), path);
        Interval integers{first.integer.constant, first.integer.constant};
        RealRange reals = first.real;
        for (const slice::Operand entry : entries) {
            const Value& value = valueOf(entry, path);
            integers = integers.hull({value.integer.constant, value.integer.constant});
            reals = reals.hull(value.real);
        }
        spend(std::ssize(entries) / 16);
        return isFloating(instruction.type) ? make(reals) : make(integers_.unknown(integers));
    }
    const auto kept = std::ranges::find_if(path.kept, [&](const KeptValue& one) {
        return one.object == object && bound == Interval{one.offset, one.offset} && one.type == instruction.type;
    });
    return kept != path.kept.end() ? kept->value : unknown(instruction.type);
}

void Evaluator::passBarrier(const Instruction& instruction, Path& path) {
    if (isCounting_) {
        return;
    }
    const Domain& domain = path.domain;
    const auto isLane = [&](const Narrowing& narrowing) { return domain.traitsOf(narrowing.symbol).isLane; };
    if (std::ranges::any_of(domain.narrowings(), isLane) || (instruction.number == 1 && !domain.isExact())) {
        throw NoProof{"a part of a group may reach a barrier alone"};
    }
    if (constantOf(instruction.a, path) != 0) {
        path.phase = trail_.newPhase();
        path.stores.passBarrier(domain);
    }
}

/// Where data decides between two stores to one place, neither is made for certain, and yet the place is written.
void Evaluator::noteCommonStores(const Path& joined, const Path& entry) {
    for (const KnownStores::Entry& stored : joined.stores.newSince(entry.stores)) {
        if (setting_.slice.objects[stored->object].space == AddressSpace::Global && joined.domain.isExact() &&
            joined.domain.hasOnlyFreeSymbols({0, stored->terms})) {
            Lattice& lattice = trail_.commonStores.emplace_back(stored->object, Lattice(stored->bytes)).second;
            for (const Term& term : stored->terms) {
                lattice.spread(term.factor, joined.domain.rangeOf(term.symbol));
            }
        }
    }
}

}  // namespace clcheck::proof
