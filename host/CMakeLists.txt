foreach(folder base model cel rules control manifest config encode solver queue reference replay plan simulate http extender kube live report cli)
  add_subdirectory(${folder})
endforeach()
