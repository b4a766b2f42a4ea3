#pragma once

#include <string_view>

// The files of harness/runtime.
namespace clcheck::embedded {

extern const std::string_view layoutRuntime;
extern const std::string_view globalIdRuntime;
extern const std::string_view stateRuntime;
extern const std::string_view sharedBlocksRuntime;
extern const std::string_view arithmeticRuntime;
extern const std::string_view spansRuntime;
extern const std::string_view shufflesRuntime;
extern const std::string_view shuffleStoresRuntime;
extern const std::string_view writtenMapRuntime;
extern const std::string_view taintRuntime;
extern const std::string_view footprintRuntime;
extern const std::string_view coverageRuntime;
extern const std::string_view comparisonsRuntime;
extern const std::string_view traceLayoutRuntime;
extern const std::string_view traceRuntime;
extern const std::string_view surveyLayoutRuntime;
extern const std::string_view surveyRuntime;
extern const std::string_view roundingLayoutRuntime;
extern const std::string_view roundingRuntime;
extern const std::string_view nonFiniteLayoutRuntime;
extern const std::string_view nonFiniteRuntime;
extern const std::string_view misalignedRuntime;
extern const std::string_view raceRuntime;
extern const std::string_view raceClockRuntime;
extern const std::string_view raceCellRuntime;
extern const std::string_view raceTouchRuntime;
extern const std::string_view raceAccessRuntime;
extern const std::string_view raceHalvesRuntime;
extern const std::string_view restrictRuntime;
extern const std::string_view orderRuntime;
extern const std::string_view handshakeRuntime;
extern const std::string_view ledgerRuntime;
extern const std::string_view ledgerTouchRuntime;
extern const std::string_view ledgerAccessRuntime;
extern const std::string_view pixelsRuntime;
extern const std::string_view asyncEventsRuntime;
extern const std::string_view barrierRuntime;
extern const std::string_view escapedPointersRuntime;

}  // namespace clcheck::embedded
