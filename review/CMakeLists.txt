find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

# LLVM is linked statically, without the libz3 that LLVMSupport names: it starts faster, and works beside a newer Z3.
get_target_property(support_libraries LLVMSupport INTERFACE_LINK_LIBRARIES)
list(FILTER support_libraries EXCLUDE REGEX "z3")
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${support_libraries}")
llvm_map_components_to_libnames(llvm_libraries core irreader bitwriter analysis transformutils scalaropts linker)

pmuproof_library(review *.cpp)
target_include_directories(pmuproof_review SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_precompile_headers(pmuproof_review PRIVATE ${pmuproof_common_headers} <fmt/format.h>
  <llvm/Analysis/LoopInfo.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
target_link_libraries(pmuproof_review
  PUBLIC pmuproof::model pmuproof::spec fmt::fmt
  PRIVATE ${llvm_libraries} nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus TBB::tbb ZLIB::ZLIB)

# Models and profiles travel inside the program.
file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} models/* profiles/* fragment/*.h)
list(JOIN resources "|" resource_list)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DFILES=${resource_list} -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${resources} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
target_sources(pmuproof_review PRIVATE embedded.cpp)
