#include "core/protocol/encoding.hpp"

namespace clcheck {

CLCHECK_MESSAGE(, InstrumentRequest);
CLCHECK_MESSAGE(, InstrumentResponse);
CLCHECK_MESSAGE(, RunResult);

}  // namespace clcheck
