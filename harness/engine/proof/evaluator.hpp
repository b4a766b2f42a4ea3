#pragma once

#include "engine/proof/integers.hpp"
#include "engine/proof/known_stores.hpp"
#include "engine/proof/launch_facts.hpp"
#include "engine/proof/real_range.hpp"
#include "engine/proof/trail.hpp"

namespace clcheck::proof {

/// An instruction's type says which of the two it is. Values never change, so one address means one value.
struct Value {
    Affine integer;
    RealRange real;
};

/// What private memory holds at a fixed offset.
struct KeptValue {
    unsigned object = 0;
    Wide offset = 0;
    Scalar type = Scalar::Int;
    const Value* value = nullptr;

    bool operator==(const KeptValue&) const = default;
};

/// The state of all work-items that have gone one way through the code.
struct Path {
    Domain domain;
    boost::container::small_vector<const Value*, 24> registers;
    KnownStores stores;
    std::vector<KeptValue> kept;
    unsigned phase = 0;
};

using Paths = std::vector<Path>;

/// The evaluation cannot go on, and settles nothing.
struct NoProof {
    const char* reason;
};

/// Runs a slice for all work-items of a part of a launch at once. A branch divides the domain among two or more paths,
/// and they join again at the end of their block.
class Evaluator {
public:
    struct Setting {
        const KernelSlice& slice;
        const std::vector<Value>& constants;
        const LaunchFacts& launch;
        std::array<std::size_t, 3> group;
        std::vector<bool> isLogged;  ///< By object.
        bool hasBarriers = false;
        bool isThorough = false;  ///< It follows short loops round by round, and joins fewer paths.
    };

    /// Each step takes one from `stepsLeft`.
    Evaluator(const Setting& setting, const LaunchPart& part, unsigned partNumber, bool maySplit, Trail& trail,
              std::int64_t& stepsLeft);

    /// Throws NoProof and DigitSplit.
    void evaluate();

private:
    using Instruction = slice::Instruction;
    using Code = std::span<const Instruction>;
    struct Guess;

    struct LeftPath {
        std::uint32_t label;
        Path path;
    };

    [[nodiscard]] const Value& valueOf(slice::Operand operand, const Path& path) const {
        return operand < 0 ? setting_.constants[~operand] : *path.registers[operand];
    }
    [[nodiscard]] Wide constantOf(slice::Operand operand, const Path& path) const;
    const Value* make(Affine integer) { return &values_.emplace_back(Value{std::move(integer)}); }
    const Value* make(const RealRange& real) { return &values_.emplace_back(Value{.real = real}); }
    const Value* unknown(Scalar type);
    void leaveOpen(std::uint32_t check);
    void spend(std::int64_t steps);

    // evaluator.cpp
    void run(Code code, Paths& paths);
    void step(const Instruction& instruction, Path& path);

    // values.cpp
    const Value* compute(const Instruction& instruction, const Path& path);
    const Value* computeReal(const Instruction& instruction, const Path& path);
    const Value* argument(const Instruction& instruction, const Path& path);
    Affine query(slice::Query query, Wide axis) const;
    const Value* fit(const Instruction& instruction, const Path& path);
    [[nodiscard]] bool holds(const Instruction& instruction, const Path& path) const;

    // memory.cpp
    [[nodiscard]] std::uint64_t sizeOfObject(unsigned object) const;
    [[nodiscard]] bool followsStores(unsigned object) const;
    void touch(const Instruction& instruction, Path& path);
    void log(LoggedAccess access, const Path& path);
    void declare(const Instruction& instruction, Path& path);
    const Value* load(const Instruction& instruction, const Path& path);
    void passBarrier(const Instruction& instruction, Path& path);
    void noteCommonStores(const Path& joined, const Path& entry);

    // branches.cpp
    void branch(const Instruction& instruction, Path path, Paths& onward);
    void branchOnReals(const Instruction& instruction, Path path, Paths& onward);
    [[nodiscard]] bool keepsApart(const Paths& paths, const Instruction& block) const;
    void runBlock(const Instruction& block, const Path& entry, Paths& onward);
    /// The paths together cover the domain of `entry`, when symbols from `firstInner` on did not exist yet.
    Path join(const Path& entry, const Paths& paths, std::span<const slice::ChangedRegister> changed,
              Symbol firstInner);
    const Value* joinValues(const Paths& paths, const slice::ChangedRegister& changed, Symbol firstInner);

    // loops.cpp
    [[nodiscard]] unsigned fewRounds() const { return setting_.isThorough ? 8 : 1; }
    void runLoop(const Instruction& loop, Path entry);
    /// False if the rounds that remain are so few that they are better followed one by one.
    bool summariseLoop(const Instruction& loop, const Path& before, const Path& start, bool mustSummarise);
    Wide countRounds(const Instruction& loop, const Path& start, const std::vector<Guess>& guesses);
    Path pathInRound(const Path& start, const std::vector<Guess>& guesses, Symbol round);
    bool tryRounds(const Instruction& loop, const Path& start, std::vector<Guess>& guesses,
                   std::vector<KeptValue>& kept, Wide rounds);

    const Setting& setting_;
    const LaunchPart& part_;
    unsigned partNumber_;
    Trail& trail_;
    std::int64_t& stepsLeft_;
    Symbols symbols_;
    Integers integers_;
    std::deque<Value> values_;
    std::vector<LeftPath> left_;  ///< Those that are on their way to the end of a block.
    std::vector<Symbol> openRounds_;
    /// Set while a loop's rounds are counted, which is only a guess. Nothing wraps or is noted then.
    bool isCounting_ = false;
};

}  // namespace clcheck::proof
