#include "engine/proof/evaluator.hpp"

namespace clcheck::proof {

using slice::Op;

Evaluator::Evaluator(const Setting& setting, const LaunchPart& part, unsigned partNumber, bool maySplit, Trail& trail,
                     std::int64_t& stepsLeft)
    : setting_(setting),
      part_(part),
      partNumber_(partNumber),
      trail_(trail),
      stepsLeft_(stepsLeft),
      integers_(symbols_, part, maySplit) {
    for (const Digit& digit : part.digits) {
        symbols_.push_back({.range = digit.range, .isFree = true, .isLane = digit.isLane});
    }
}

void Evaluator::evaluate() {
    Paths paths{{.domain = Domain(symbols_), .phase = trail_.newPhase()}};
    paths.front().registers.assign(setting_.slice.registers, make(Affine{}));
    run(setting_.slice.code, paths);
}

void Evaluator::spend(std::int64_t steps) {
    stepsLeft_ -= steps;
    if (stepsLeft_ < 0) {
        throw NoProof{"it takes too many steps"};
    }
}

void Evaluator::leaveOpen(std::uint32_t check) {
    if (check != slice::noCheck) {
        trail_.openChecks.push_back(check);
    }
}

Wide Evaluator::constantOf(slice::Operand operand, const Path& path) const {
    const Interval range = path.domain.boxOf(valueOf(operand, path).integer);
    return range.isPoint() ? range.low : throw NoProof{"an object, a dimension or a fence varies"};
}

void Evaluator::run(Code code, Paths& paths) {
    for (const Instruction& instruction : code) {
        if (paths.empty()) {
            return;
        }
        spend(std::ssize(paths));
        if (instruction.op < Op::Block) {
            for (Path& path : paths) {
                step(instruction, path);
            }
            continue;
        }
        for (Path& path : std::exchange(paths, {})) {
            switch (instruction.op) {
                case Op::Block:
                    runBlock(instruction, path, paths);
                    break;
                case Op::Loop:
                    runLoop(instruction, std::move(path));
                    break;
                case Op::Leave:
                    left_.push_back({instruction.number, std::move(path)});
                    break;
                case Op::LeaveIf:
                    branch(instruction, std::move(path), paths);
                    break;
                default:
                    throw NoProof{"it does something that the host does not follow"};
            }
        }
    }
}

void Evaluator::step(const Instruction& instruction, Path& path) {
    switch (instruction.op) {
        case Op::Require:
        case Op::RequireFinite:
        case Op::RequireOneNonZero:
        case Op::Fail:
            leaveOpen(holds(instruction, path) ? slice::noCheck : instruction.number);
            break;
        case Op::Touch:
            touch(instruction, path);
            break;
        case Op::Keep:
            if (const Interval offset = path.domain.boxOf(valueOf(instruction.b, path).integer); offset.isPoint()) {
                const auto object = static_cast<unsigned>(constantOf(instruction.a, path));
                if (setting_.slice.objects[object].space == AddressSpace::Private && object > 1 &&
                    offset.within({0, Wide{sizeOfObject(object)} - Wide{sizeOf(instruction.type)}})) {
                    path.kept.push_back({object, offset.low, instruction.type, &valueOf(instruction.c, path)});
                }
            }
            break;
        case Op::Declare:
            declare(instruction, path);
            break;
        case Op::Mark:
            trail_.marks.emplace_back(instruction.number, path.domain.isExact());
            break;
        case Op::Barrier:
            passBarrier(instruction, path);
            break;
        default:
            path.registers[instruction.result] = compute(instruction, path);
    }
}

}  // namespace clcheck::proof
