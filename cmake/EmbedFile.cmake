file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace clcheck::embedded {
extern const std::string_view ${SYMBOL};
constexpr char ${SYMBOL}Bytes[] = \"${escaped}\";
constinit const std::string_view ${SYMBOL}{${SYMBOL}Bytes, sizeof ${SYMBOL}Bytes - 1};
}
")
