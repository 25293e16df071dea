foreach(folder model manifest encode solver reference plan http extender kube live report cli)
  add_subdirectory(${folder})
endforeach()
