cmake_minimum_required(VERSION 3.25)
project(pmuproof VERSION 0.1.0 DESCRIPTION "Proved arithmetic for Linux perf drivers" LANGUAGES C CXX)

option(PMUPROOF_TOOL "Build the pmuproof program and its tests" ${PROJECT_IS_TOP_LEVEL})
option(PMUPROOF_MODEL "Build pmuproof::model, for obligations of your own, even without the program" OFF)

include(cmake/Targets.cmake)
add_subdirectory(impl)

if(PMUPROOF_TOOL OR PMUPROOF_MODEL)
  add_subdirectory(spec)
  add_subdirectory(model)
endif()

if(PMUPROOF_TOOL)
  add_subdirectory(proofs)
  add_subdirectory(review)
  add_subdirectory(cli)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Package.cmake)
