foreach(folder model manifest encode solver reference report cli)
  add_subdirectory(${folder})
endforeach()
