#pragma once

#include <list>

#include "engine/rounding/runs_in_double.hpp"
#include "tools/fix/ask_instrumenter.hpp"
#include "tools/fix/screen/closeness.hpp"
#include "tools/fix/screen/guarded_batch.hpp"

namespace clcheck::fix {

/// What a run with some candidates switched on gave.
struct Score {
    double loss = 0;       ///< 0 when all outputs are right and no guard had to step in.
    std::size_t arms = 0;  ///< Of branches, that some work-item took.
    bool goesOutside = false;
    bool dividesByZero = false;
    bool runsTooLong = false;
};

struct Reading {
    Score score;
    std::vector<double> residuals;
};

struct BenchRules {
    bool needsExpected = true;  ///< An input with nothing to compare is of no use.
    /// What starts uninitialised gets nonsense, since zeros would let an element that nothing wrote pass for right.
    bool spoilsUnwritten = true;
    double roundingMargin = 1;   ///< See Closeness.
    bool waitsForLoops = false;  ///< A loop that runs too long gets more rounds, for as long as that takes little time.
};

/// Runs a variant's launches with any candidates of one batch. It belongs in a worker. Throws Error and cl::Error.
class TestBench {
public:
    /// The current folder is the variant's.
    TestBench(const DeviceSession& session, const Variant& variant, const SwitchedSource& source, BenchRules rules);

    [[nodiscard]] GuardedBatch guard() const;
    void build(const GuardedBatch& batch);
    /// Of the variant on some input. Empty when that has other launches.
    [[nodiscard]] std::optional<Recording> record(const Variant& variant) const;
    /// Makes it the input of that number, to be compared with its `expected`. False when it is of no use.
    bool take(std::size_t input, Recording recording);
    /// Finds how long the loops of the unchanged kernels run on an input, and lets no candidate's run much longer.
    /// It also derives the tolerance from them.
    Reading calibrate(std::size_t input);
    Reading run(std::size_t input, const Picks& picks);

private:
    struct Input {
        Recording recording;
        std::map<std::size_t, Closeness> outputs;
        std::vector<cl::Buffer> sizes;  ///< One per launch.
        std::uint32_t stepLimit = 0;
        bool hasTolerance = false;
    };

    Reading runUpTo(std::uint32_t stepLimit, std::size_t input, const Picks& picks);

    const DeviceSession& session_;
    const SwitchedSource& source_;
    BenchRules rules_;
    ParsedVariant parsed_;
    std::vector<PlainProgram> unedited_;  ///< Only their sources.
    RunsInDouble runsInDouble_{session_, unedited_};
    std::vector<cl::Program> programs_;
    std::map<std::pair<std::size_t, std::string>, cl::Kernel> kernels_;
    std::map<std::size_t, Input> inputs_;
    cl::Buffer table_;
};

}  // namespace clcheck::fix
