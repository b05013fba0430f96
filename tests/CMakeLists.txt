find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(pmuproof_test_main OBJECT main.cpp)
target_link_libraries(pmuproof_test_main PUBLIC doctest::doctest fmt::fmt)
pmuproof_strict(pmuproof_test_main)
target_compile_options(pmuproof_test_main PUBLIC -O0)
target_precompile_headers(pmuproof_test_main PRIVATE ${pmuproof_common_headers} <random> <fmt/format.h>)

# One test program for each folder that holds *_test.cpp files; the folder's other sources are its helpers.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM tests REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REPLACE "/" "_" name "test/${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  pmuproof_strict(${name})
  target_precompile_headers(${name} REUSE_FROM pmuproof_test_main)
  target_compile_definitions(${name} PRIVATE
    PMUPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PMUPROOF_BINARY="${PROJECT_BINARY_DIR}/pmuproof")
  target_link_libraries(${name} PRIVATE pmuproof_test_main nlohmann_json::nlohmann_json)
  target_link_libraries(${name} PRIVATE pmuproof::review)
  if(NOT folder MATCHES "^review")
    target_link_libraries(${name} PRIVATE pmuproof::proofs)
  endif()
  add_test(NAME ${folder} COMMAND ${name})
endforeach()

target_link_libraries(test_impl PRIVATE pfm)
# It enumerates 2^32 cases, in the loop that the optimiser makes.
set_source_files_properties(model/obligation_test.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
# Programs that link the model are built as it was, with any sanitizers.
string(REGEX MATCHALL "-fsanitize=[^ ]+" sanitizers "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
if(sanitizers)
  target_compile_definitions(test_review_mail PRIVATE PMUPROOF_SANITIZED)
endif()
foreach(name test_proofs test_impl)
  target_compile_definitions(${name} PRIVATE
    PMUPROOF_COMPILER="${CMAKE_CXX_COMPILER}" PMUPROOF_LINK_FLAGS="${CMAKE_EXE_LINKER_FLAGS} ${sanitizers}")
endforeach()

# With no earlier run to go by, ctest would leave the longest for last.
set_tests_properties(review/check review/contracts proofs PROPERTIES COST 100)

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run.sh ${PROJECT_BINARY_DIR})
