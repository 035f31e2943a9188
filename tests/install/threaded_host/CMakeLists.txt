# A project of its own, which test_fetch_content.py builds.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES C CXX)

add_compile_options(-fsanitize=thread)
add_link_options(-fsanitize=thread)
# Last on the line, so that even the files that ask for -O3 are quick to build.
string(APPEND CMAKE_CXX_COMPILE_OBJECT " -O0")

include(FetchContent)
FetchContent_Declare(tare GIT_REPOSITORY ${TARE_URL} GIT_TAG main)
FetchContent_MakeAvailable(tare)

add_executable(host main.cpp)
target_compile_features(host PRIVATE cxx_std_20)
target_link_libraries(host PRIVATE tare::tare)
