#pragma once

#include "trace/suspect_lines.hpp"

namespace clcheck::trace {

/// The statements and launches that stored the sample's wrong elements, the commonest first. `wrongInAll` is the number
/// of stored wrong elements that it was drawn from.
std::vector<Note> storingLines(Recording& recording, const Sample& sample, std::size_t wrongInAll);

}  // namespace clcheck::trace
