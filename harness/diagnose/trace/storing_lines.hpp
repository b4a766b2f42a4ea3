#pragma once

#include "diagnose/trace/suspect_lines.hpp"

namespace clcheck::trace {

/// The statements and launches that stored the sample's wrong elements, the commonest first. `wrongInAll` is the number
/// of stored wrong elements that it was drawn from.
std::vector<Note> storingLines(StepLog& stepLog, const Sample& sample, std::size_t wrongInAll);

}  // namespace clcheck::trace
