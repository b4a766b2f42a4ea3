// The instructions that give a value, or test one.

#include <cstring>

#include "engine/proof/evaluator.hpp"

namespace clcheck::proof {
namespace {

using slice::Op;
using slice::Relation;

template <typename Number>
Number numberIn(const std::byte* bytes) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

}  // namespace

const Value* Evaluator::unknown(Scalar type) {
    return isFloating(type) ? make(RealRange{}) : make(integers_.unknown(intervalOf(type)));
}

const Value* Evaluator::argument(const Instruction& instruction, const Path& path) {
    const ArgumentFacts& given = setting_.launch.arguments[instruction.number];
    const Wide offset = constantOf(instruction.a, path);
    if (given.bytes.empty()) {
        return make(Affine{given.size() == 0 ? 0 : offset});
    }
    const std::size_t size = sizeOf(instruction.type);
    if (offset + size > given.bytes.size()) {
        throw NoProof{"an argument is too short"};
    }
    const std::byte* bytes = &given.bytes[static_cast<std::size_t>(offset)];
    if (isFloating(instruction.type)) {
        return make(
            RealRange::around(instruction.type == Scalar::Float ? numberIn<float>(bytes) : numberIn<double>(bytes)));
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, size);
    return make(integers_.wrap({bits}, instruction.type, path.domain));
}

Affine Evaluator::query(slice::Query query, Wide axis) const {
    using slice::Query;
    const Range& range = setting_.launch.range;
    if (axis > 2) {
        throw NoProof{"it asks about a fourth dimension"};
    }
    const auto index = static_cast<unsigned>(axis);
    const auto group = static_cast<std::int64_t>(setting_.group[index]);
    switch (query) {
        case Query::GlobalId:
            return part_.id(index, true).plus(part_.id(index, false), group) + range.offset[index];
        case Query::LocalId:
        case Query::GroupId:
            return part_.id(index, query == Query::LocalId);
        case Query::GlobalSize:
            return {range.global[index]};
        case Query::GlobalOffset:
            return {range.offset[index]};
        case Query::LocalSize:
            return {group};
        case Query::Groups:
            return {range.global[index] / setting_.group[index]};
        default:
            return {range.dimensions};
    }
}

const Value* Evaluator::fit(const Instruction& instruction, const Path& path) {
    const Value& value = valueOf(instruction.a, path);
    const Domain& domain = path.domain;
    const Interval fitting = intervalOf(instruction.type);
    if (instruction.op == Op::ToInteger) {
        const RealRange& real = value.real;
        if (real.isFinite() && real.within({-1e20, 1e20})) {
            if (const Interval whole{static_cast<Wide>(real.low), static_cast<Wide>(real.high)};
                whole.within(fitting)) {
                return make(integers_.unknown(whole));
            }
        }
    } else if (isCounting_ || domain.keepsWithin(value.integer, instruction.op == Op::Wrap
                                                                    ? fitting
                                                                    : Interval{constantOf(instruction.b, path),
                                                                               constantOf(instruction.c, path)})) {
        return &value;
    }
    leaveOpen(instruction.number);
    return instruction.op == Op::Wrap ? make(integers_.wrap(value.integer, instruction.type, domain))
                                      : unknown(instruction.type);
}

const Value* Evaluator::computeReal(const Instruction& instruction, const Path& path) {
    const Value& first = valueOf(instruction.a, path);
    const RealRange& a = first.real;
    switch (instruction.op) {
        case Op::Absolute:
            return make(a.absolute());
        case Op::Root:
            return make(a.root());
        case Op::Round:
            return make(RealRange{std::floor(a.low), std::ceil(a.high), a.mayBeNan});
        case Op::Resize:
            return make(a.rounded());
        case Op::ToReal:
            return make(RealRange::ofIntegers(path.domain.boundOf(first.integer)));
        default:
            break;
    }
    const Value& second = valueOf(instruction.b, path);
    const RealRange& b = second.real;
    switch (instruction.op) {
        case Op::Unknown:
            return make(RealRange{a.low, b.high});
        case Op::Add:
            return make(a + b);
        case Op::Subtract:
            return make(a + -b);
        case Op::Multiply:
            return make(&first == &second ? a.absolute() * a.absolute() : a * b);
        case Op::Divide:
            return make(a / b);
        case Op::Minimum:
            return make(a.minimum(b));
        case Op::Maximum:
            return make(-(-a).minimum(-b));
        case Op::OrNumber:
            return a.mayBeNan ? make(RealRange{a.low, a.high, false}.hull(b)) : &first;
        default:
            return make(a.hull(b));
    }
}

const Value* Evaluator::compute(const Instruction& instruction, const Path& path) {
    switch (instruction.op) {
        case Op::Copy:
            return &valueOf(instruction.a, path);
        case Op::Argument:
            return argument(instruction, path);
        case Op::Query:
            return make(query(static_cast<slice::Query>(instruction.number), constantOf(instruction.a, path)));
        case Op::Extent: {
            const slice::Object& image = setting_.slice.objects.at(constantOf(instruction.a, path));
            return make(
                Affine{setting_.launch.arguments.at(image.parameter).extent.at(constantOf(instruction.b, path))});
        }
        case Op::Load:
            return load(instruction, path);
        case Op::Wrap:
        case Op::Limit:
        case Op::ToInteger:
            return fit(instruction, path);
        default:
            break;
    }
    if (instruction.a == slice::noOperand) {
        return unknown(instruction.type);
    }
    if (isFloating(instruction.type)) {
        return computeReal(instruction, path);
    }
    const Affine& a = valueOf(instruction.a, path).integer;
    return make(instruction.op == Op::Absolute
                    ? integers_.absolute(a, path.domain)
                    : integers_.apply(instruction.op, a, valueOf(instruction.b, path).integer, path.domain));
}

bool Evaluator::holds(const Instruction& instruction, const Path& path) const {
    if (instruction.op == Op::Fail) {
        return false;
    }
    const Value& a = valueOf(instruction.a, path);
    if (instruction.op == Op::RequireFinite) {
        return a.real.isFinite();
    }
    const Value& b = valueOf(instruction.b, path);
    if (instruction.op == Op::RequireOneNonZero) {
        return !a.real.mayBeZero() || !b.real.mayBeZero();
    }
    if (isFloating(instruction.type)) {
        return instruction.relation == Relation::LessOrEqual && a.real.high <= b.real.low;
    }
    const Interval lead = path.domain.boundOf(b.integer - a.integer);
    return instruction.relation == Relation::LessOrEqual ? lead.low >= 0 : !lead.contains(0);
}

}  // namespace clcheck::proof
