#pragma once

#include <string>
#include <string_view>

#include "core/protocol/checked_source.hpp"
#include "core/protocol/phase.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

// Messages between the processes of clcheck. They are CBOR, since source text need not be valid UTF-8.
std::string encode(const InstrumentRequest& request);
std::string encode(const InstrumentResponse& response);
std::string encode(const Phase& phase);
std::string encode(const DriverMacros& macros);
DriverMacros decodeDriverMacros(std::string_view bytes);
InstrumentRequest decodeRequest(std::string_view bytes);
InstrumentResponse decodeResponse(std::string_view bytes);
Phase decodePhase(std::string_view bytes);

}  // namespace clcheck
