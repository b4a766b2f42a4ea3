#pragma once

#include "tools/fix/subject.hpp"

namespace clcheck::mutate {

/// The variant's ordinary run, with its mutants and their score. The budget starts after that run. Throws Error.
JobOutcome mutateVariant(fix::Subject subject);

}  // namespace clcheck::mutate
