cmake_minimum_required(VERSION 3.25)
project(berth_with_power LANGUAGES CXX)

find_package(berth 0.1 REQUIRED)

add_executable(berth-with-power main.cc)
target_link_libraries(berth-with-power PRIVATE berth::berth)
