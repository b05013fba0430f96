# Most files read these, which takes longer than compiling their own code.
set(pmuproof_common_headers
  <algorithm> <chrono> <filesystem> <functional> <future> <map> <set> <span> <unordered_map>)

# The language level and warnings that all of our compiled code shares.
function(pmuproof_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()

# A static library, pmuproof::<name>, of the sources that match the given patterns.
function(pmuproof_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(pmuproof_${name} STATIC ${sources})
  add_library(pmuproof::${name} ALIAS pmuproof_${name})
  set_target_properties(pmuproof_${name} PROPERTIES EXPORT_NAME ${name})
  pmuproof_strict(pmuproof_${name})
endfunction()
