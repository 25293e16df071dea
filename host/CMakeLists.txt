foreach(folder model manifest encode solver reference http extender kube live report cli)
  add_subdirectory(${folder})
endforeach()
