#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// Decides which objects get race cells. It needs to know how they are accessed.
void planRaceCells(KernelPlan& plan);

/// The step that enters an access in the cells and reports a conflict; empty when the access cannot race.
std::string checkRace(Rewriter& rewriter, const Place& place, AccessKind kind, const std::string& hash);
/// A hash of a written value, by which writes of one value are told from others.
std::string hashOf(Rewriter& rewriter, const std::string& value, clang::QualType type);
/// The steps that follow a barrier with these flags.
Steps advanceClocks(Rewriter& rewriter, const std::string& flags, const clang::Expr* barrier);

/// Whether the kernel seems to order work-items by hand, with atomics and fences.
bool usesHandshakes(const KernelCode& code);
std::string raceTraitsFunction(const std::vector<RaceSite>& sites);

}  // namespace clcheck
