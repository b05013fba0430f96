# A user's project, which knows pmuproof only as it is installed.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)
find_package(pmuproof 0.1 REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE pmuproof::impl)
