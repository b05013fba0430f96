pmuproof_library(proofs *.cpp)
target_link_libraries(pmuproof_proofs PUBLIC pmuproof::model pmuproof::spec)

# A text runs on the wider instruction sets only as far as it is inlined.
file(GLOB topics *.cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set_source_files_properties(${topics} PROPERTIES COMPILE_OPTIONS "-mllvm;-inline-threshold=50000")
endif()
