#include "compiler/slice/compaction.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace clcheck::slice {
namespace {

bool isRegister(Operand operand) {
    return operand >= 0 && operand != noOperand;
}

class Liveness {
public:
    Liveness(const std::vector<Instruction>& code, const std::set<std::uint32_t>& claimed, std::size_t registers)
        : claimed_(claimed), writers_(registers) {
        index(code, nullptr);
        while (!pending_.empty()) {
            const Instruction* instruction = pending_.back();
            pending_.pop_back();
            if (instruction != nullptr && live_.insert(instruction).second) {
                follow(*instruction);
            }
        }
    }

    void prune(std::vector<Instruction>& code) const {
        std::vector<Instruction> kept;
        for (Instruction& instruction : code) {
            if (live_.contains(&instruction)) {
                prune(instruction.body);
                kept.push_back(std::move(instruction));
            }
        }
        code = std::move(kept);
    }

private:
    using Instructions = std::vector<const Instruction*>;

    [[nodiscard]] bool isRoot(const Instruction& instruction) const {
        const Op op = instruction.op;
        if (op >= Op::Wrap && op <= Op::Fail) {
            return instruction.number != noCheck && !(op == Op::Fail && claimed_.contains(instruction.number));
        }
        return op > Op::Fail && op != Op::Keep && op != Op::Block && op != Op::Leave && op != Op::LeaveIf;
    }

    void index(const std::vector<Instruction>& code, const Instruction* outer) {
        for (const Instruction& instruction : code) {
            outer_[&instruction] = outer;
            if (isRegister(instruction.result)) {
                writers_[instruction.result].push_back(&instruction);
            } else if (instruction.op == Op::Leave || instruction.op == Op::LeaveIf) {
                leaves_[instruction.number].push_back(&instruction);
            } else if (instruction.op == Op::Keep) {
                keeps_[std::min(instruction.a, 0)].push_back(&instruction);
            }
            if (isRoot(instruction)) {
                pending_.push_back(&instruction);
            }
            index(instruction.body, &instruction);
        }
    }

    void need(Instructions& instructions) {
        pending_.insert(pending_.end(), instructions.begin(), instructions.end());
        instructions.clear();
    }

    void follow(const Instruction& instruction) {
        pending_.push_back(outer_.at(&instruction));
        for (const Operand operand : {instruction.a, instruction.b, instruction.c}) {
            if (isRegister(operand)) {
                need(writers_[operand]);
            }
        }
        if (instruction.op == Op::Block) {
            need(leaves_[instruction.number]);
        } else if (instruction.op == Op::Load) {
            for (auto& [object, keeps] : keeps_) {
                if (object == 0 || object == instruction.a || isRegister(instruction.a)) {
                    need(keeps);
                }
            }
        }
    }

    const std::set<std::uint32_t>& claimed_;
    std::vector<Instructions> writers_;
    std::map<std::uint32_t, Instructions> leaves_;
    std::map<Operand, Instructions> keeps_;  ///< By their object; under 0 where that is no constant.
    std::unordered_map<const Instruction*, const Instruction*> outer_;
    std::unordered_set<const Instruction*> live_;
    Instructions pending_;
};

class Allocator {
public:
    explicit Allocator(const std::vector<ChangedRegister>& registers)
        : registers_(registers), lives_(registers.size()), slots_(registers.size()) {}

    std::uint32_t allocate(std::vector<Instruction>& code) {
        measure(code);
        std::uint32_t count = 0;
        using Ending = std::pair<std::size_t, Operand>;
        std::priority_queue<Ending, std::vector<Ending>, std::greater<>> taken;
        for (const Operand index : byStart_) {
            const bool hasFree = !taken.empty() && taken.top().first < lives_[index].begin;
            slots_[index] = hasFree ? taken.top().second : static_cast<Operand>(count++);
            if (hasFree) {
                taken.pop();
            }
            taken.emplace(lives_[index].end, slots_[index]);
        }
        rename(code);
        return count;
    }

private:
    struct Life {
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    /// Gives the registers that the code names, and for each whether it writes it.
    std::map<Operand, bool> measure(std::vector<Instruction>& code) {
        std::map<Operand, bool> named;
        for (Instruction& instruction : code) {
            const std::size_t start = ++position_;
            for (const Operand operand : {instruction.a, instruction.b, instruction.c, instruction.result}) {
                if (isRegister(operand)) {
                    if (lives_[operand].begin == 0) {
                        lives_[operand].begin = start;
                        byStart_.push_back(operand);
                    }
                    lives_[operand].end = start;
                    named[operand] |= operand == instruction.result;
                }
            }
            const std::map<Operand, bool> inner = measure(instruction.body);
            ends_[&instruction] = ++position_;
            for (const auto& [index, isWritten] : inner) {
                const bool isOlder = lives_[index].begin < start;
                // A block's result is built on what it was entered with, so that must not be overwritten within.
                lives_[index].end = isOlder ? position_ : lives_[index].end;
                named[index] |= isWritten;
                if (isWritten && (isOlder || instruction.op == Op::Block)) {
                    instruction.changed.push_back(registers_[index]);
                }
            }
        }
        return named;
    }

    void rename(std::vector<Instruction>& code) {
        for (Instruction& instruction : code) {
            std::erase_if(instruction.changed, [&](const ChangedRegister& changed) {
                return instruction.op == Op::Block && lives_[changed.index].end <= ends_.at(&instruction);
            });
            for (ChangedRegister& changed : instruction.changed) {
                changed.index = slots_[changed.index];
            }
            for (Operand* operand : {&instruction.a, &instruction.b, &instruction.c, &instruction.result}) {
                *operand = isRegister(*operand) ? slots_[*operand] : *operand;
            }
            rename(instruction.body);
        }
    }

    const std::vector<ChangedRegister>& registers_;
    std::vector<Life> lives_;
    std::vector<Operand> slots_;
    std::vector<Operand> byStart_;
    std::unordered_map<const Instruction*, std::size_t> ends_;
    std::size_t position_ = 0;
};

}  // namespace

void dropUnneeded(std::vector<Instruction>& code, const std::set<std::uint32_t>& claimed, std::size_t registers) {
    Liveness(code, claimed, registers).prune(code);
}

std::uint32_t allocateRegisters(std::vector<Instruction>& code, const std::vector<ChangedRegister>& registers) {
    return Allocator(registers).allocate(code);
}

}  // namespace clcheck::slice
