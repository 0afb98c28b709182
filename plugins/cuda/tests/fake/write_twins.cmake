# Writes OUTPUT: SOURCE for the host's compiler, with a twin for each kernel that its PTX has.
file(STRINGS ${PTX} entries REGEX "\\.entry ")
list(TRANSFORM entries REPLACE ".*\\.entry ([A-Za-z0-9_]+).*" "HALYARD_FAKE_TWIN(\\1)\n")
string(JOIN "" twins ${entries})
file(WRITE ${OUTPUT} "#include \"language.hpp\"\n#include \"${SOURCE}\"\n${twins}")
