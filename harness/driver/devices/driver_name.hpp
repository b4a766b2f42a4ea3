#pragma once

#include <string>

namespace clcheck {

inline bool isPoclPlatform(const std::string& platform) {
    return platform == "Portable Computing Language";
}

/// Such as "PoCL 3.1". Two drivers for one processor give it much the same name, so reports tell them apart by this.
inline std::string driverName(const std::string& platform, const std::string& version) {
    return (isPoclPlatform(platform) ? "PoCL" : platform) + " " + version;
}

}  // namespace clcheck
