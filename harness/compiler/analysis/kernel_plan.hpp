#pragma once

#include "compiler/analysis/accesses.hpp"
#include "compiler/analysis/phases.hpp"
#include "compiler/analysis/taint_flow.hpp"
#include "compiler/analysis/value_ranges.hpp"

namespace clcheck {

/// The analyses of one kernel, and the decisions that hold for all of its checked source. Rewriting only reads it.
struct KernelPlan {
    KernelPlan(const SyntaxTree& syntax, const clang::FunctionDecl* kernel, const InstrumentRequest& wanted);

    const SyntaxTree& tree;
    const InstrumentRequest& request;
    KernelCode code;
    ObjectTable objects;
    PointsTo pointsTo;
    ValueRanges ranges;
    Phases phases;
    std::vector<AccessFacts> accesses;
    KernelWeight weight;

    /// Pairs of a local object and a phase that writes it.
    std::set<std::pair<unsigned, unsigned>> localWrites;
    std::optional<TaintFlow> taint;     ///< Set when this pass follows unwritten values.
    std::map<unsigned, Object> images;  ///< By the index of their argument.
    bool usesSubGroups = false;
    bool followsHandshakes = false;
    bool isPredicated = false;
    std::vector<Finding> unchecked;

    [[nodiscard]] const Object& objectOrImage(unsigned id) const {
        return id < firstImageObject ? objects[id] : images.at(id - firstImageObject);
    }
};

}  // namespace clcheck
