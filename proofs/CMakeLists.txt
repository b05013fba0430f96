pmuproof_library(proofs *.cpp)
target_link_libraries(pmuproof_proofs PUBLIC pmuproof::model pmuproof::spec)

# A text runs on the wider instruction sets only as far as it is inlined. Its loops over a mask's bits must go too.
file(GLOB topics *.cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set_source_files_properties(${topics} PROPERTIES COMPILE_OPTIONS "-mllvm;-inline-threshold=50000;-mllvm;-unroll-threshold=5000")
endif()
