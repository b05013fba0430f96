find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pmuproof ${sources})
pmuproof_strict(pmuproof)
set_target_properties(pmuproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(pmuproof PRIVATE pmuproof::proofs pmuproof::review CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(pmuproof PRIVATE ${pmuproof_common_headers} <fmt/format.h> <nlohmann/json.hpp>)
target_compile_definitions(pmuproof PRIVATE PMUPROOF_VERSION="${PROJECT_VERSION}")
add_custom_command(TARGET pmuproof POST_BUILD
  COMMAND pmuproof --man > ${PROJECT_BINARY_DIR}/pmuproof.1 BYPRODUCTS ${PROJECT_BINARY_DIR}/pmuproof.1)
