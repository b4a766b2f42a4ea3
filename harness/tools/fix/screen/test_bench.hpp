#pragma once

#include <list>

#include "cases/references/reference_process.hpp"
#include "tools/fix/ask_instrumenter.hpp"
#include "tools/fix/screen/closeness.hpp"
#include "tools/fix/screen/guarded_batch.hpp"

namespace clcheck::fix {

/// What a run with some candidates switched on gave.
struct Reading {
    double loss = 0;  ///< 0 when all outputs are right and no guard had to step in.
    std::vector<double> residuals;
    std::size_t arms = 0;  ///< Of branches, that some work-item took.
};

/// Runs a variant's launches with any candidates of one batch. It belongs in a worker. Throws Error and cl::Error.
class TestBench {
public:
    /// `variants` are one variant on several inputs.
    TestBench(const std::vector<Variant>& variants, std::size_t device, const SwitchedSource& source);

    [[nodiscard]] GuardedBatch guard() const;
    void build(const GuardedBatch& batch);
    /// Makes the input and its expected outputs. False when the case or its reference refuses it.
    bool prepare(std::size_t input);
    /// Finds how long the loops of the unchanged kernels run on an input, and lets no candidate's run much longer.
    Reading calibrate(std::size_t input);
    Reading run(std::size_t input, const Picks& picks);

private:
    struct Input {
        Recording recording;
        std::map<std::size_t, Closeness> outputs;
        std::vector<cl::Buffer> sizes;  ///< One per launch.
        std::uint32_t stepLimit = 0;
    };

    const std::vector<Variant>& variants_;
    const SwitchedSource& source_;
    std::vector<std::unique_ptr<ReferenceProcess>>
        references_;  ///< They come before the session, which loads the driver.
    DeviceSession session_;
    ParsedVariant parsed_;
    std::vector<cl::Program> programs_;
    std::map<std::pair<std::size_t, std::string>, cl::Kernel> kernels_;
    std::map<std::size_t, Input> inputs_;
    cl::Buffer table_;
    bool ranTooLong_ = false;
};

}  // namespace clcheck::fix
