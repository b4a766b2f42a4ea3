#pragma once

#include "compiler/observe/observers.hpp"

namespace clcheck {

std::unique_ptr<Observer> checkBounds(Rewriter& rewriter);
std::unique_ptr<Observer> checkAlignment(Rewriter& rewriter);
std::unique_ptr<Observer> checkImageBounds(Rewriter& rewriter);
std::unique_ptr<Observer> checkImageUse(Rewriter& rewriter);
std::unique_ptr<Observer> followPixels(Rewriter& rewriter);
std::unique_ptr<Observer> checkCollectiveArguments(Rewriter& rewriter);
std::unique_ptr<Observer> checkShuffleSources(Rewriter& rewriter);
std::unique_ptr<Observer> checkOwnPixels(Rewriter& rewriter);
std::unique_ptr<Observer> checkRestrict(Rewriter& rewriter);
std::unique_ptr<Observer> checkSequence(Rewriter& rewriter);
std::unique_ptr<Observer> checkBuiltinArguments(Rewriter& rewriter);
std::unique_ptr<Observer> keepOrder(Rewriter& rewriter);
std::unique_ptr<Observer> checkAsyncCopies(Rewriter& rewriter);
std::unique_ptr<Observer> checkRaces(Rewriter& rewriter);
std::unique_ptr<Observer> checkHostSign(Rewriter& rewriter);
std::unique_ptr<Observer> keepWrittenMaps(Rewriter& rewriter);
std::unique_ptr<Observer> followTaint(Rewriter& rewriter);
std::unique_ptr<Observer> checkMissingReturn(Rewriter& rewriter);
std::unique_ptr<Observer> checkOverflow(Rewriter& rewriter);
std::unique_ptr<Observer> checkFastProduct(Rewriter& rewriter);
std::unique_ptr<Observer> checkDivision(Rewriter& rewriter);
std::unique_ptr<Observer> checkTruncation(Rewriter& rewriter);
std::unique_ptr<Observer> checkSignedness(Rewriter& rewriter);
std::unique_ptr<Observer> checkShiftCount(Rewriter& rewriter);
std::unique_ptr<Observer> checkNewNan(Rewriter& rewriter);
std::unique_ptr<Observer> checkFiniteMath(Rewriter& rewriter);
std::unique_ptr<Observer> keepFootprints(Rewriter& rewriter);
std::unique_ptr<Observer> checkAlwaysFalse(Rewriter& rewriter);
std::unique_ptr<Observer> checkCommaList(Rewriter& rewriter);
std::unique_ptr<Observer> checkDanglingResult(Rewriter& rewriter);

/// Bounds come first, since they find the object of a pointer that went through memory. A pixel is found before its
/// races and its taint, and a write is marked before its taint is added.
inline constexpr auto allChecks = std::to_array<ObserverFactory>({
    checkBounds,      checkAlignment,        checkImageBounds,
    checkImageUse,    followPixels,          checkCollectiveArguments,
    keepOrder,        checkAsyncCopies,      checkRaces,
    checkOwnPixels,   checkRestrict,         checkHostSign,
    keepWrittenMaps,  followTaint,           checkMissingReturn,
    checkOverflow,    checkFastProduct,      checkDivision,
    checkTruncation,  checkSignedness,       checkShiftCount,
    checkNewNan,      checkFiniteMath,       keepFootprints,
    checkAlwaysFalse, checkCommaList,        checkDanglingResult,
    checkSequence,    checkBuiltinArguments, checkShuffleSources,
    markCoverage,     recordSteps,           takeSurvey,
    probeRounding,    logComparisons,        watchNonFinite,
});

}  // namespace clcheck
