#pragma once

#include <string>

#include "diagnose/refusals/refused_launch.hpp"
#include "intercept/model/objects.hpp"

namespace clcheck::host {

/// "command queue".
std::string nounOf(ObjectType type);
/// "buffer", "sub-buffer" or "image".
std::string nounOf(const Storage& storage);
std::string nounOf(const Memory& memory);
/// "a buffer", "an image".
std::string withArticle(const std::string& noun);

/// "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR".
std::string flagsInWords(cl_mem_flags flags);
/// "{CL_RGBA, CL_FLOAT}".
std::string formatInWords(const cl_image_format& format);
/// "bytes 0 to 95", or "24 bytes between 0 and 95".
std::string bytesInWords(Span hull, std::size_t byteCount);
/// The same, or for an image "pixels (0, 0) to (39, 17)".
std::string partInWords(const Storage& storage, const Region& region);
/// "a heap block of 400 bytes".
std::string blockInWords(const HostBlock& block);

/// `subject` "is created here, with 384 bytes and CL_MEM_READ_WRITE".
Note creationNote(const std::string& subject, const Memory& memory);

}  // namespace clcheck::host
