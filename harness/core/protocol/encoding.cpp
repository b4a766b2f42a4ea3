#include "core/protocol/encoding.hpp"

namespace clcheck {

template std::string encode(const InstrumentRequest&);
template InstrumentRequest decode(std::string);
template std::string encode(const InstrumentResponse&);
template InstrumentResponse decode(std::string);
template std::string encode(const RunResult&);
template RunResult decode(std::string);

}  // namespace clcheck
