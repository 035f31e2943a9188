cmake_minimum_required(VERSION 3.25)
project(watch CXX)

find_package(tare REQUIRED)

add_executable(watch watch.cpp)
target_compile_features(watch PRIVATE cxx_std_20)
target_link_libraries(watch PRIVATE tare::tare)
