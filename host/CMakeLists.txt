foreach(folder model manifest encode solver reference extender report cli)
  add_subdirectory(${folder})
endforeach()
