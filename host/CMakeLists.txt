foreach(folder base model cel rules control manifest config encode solver reference replay plan http extender kube live report cli)
  add_subdirectory(${folder})
endforeach()
