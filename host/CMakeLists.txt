foreach(folder base model rules control manifest config encode solver reference replay plan http extender kube live report cli)
  add_subdirectory(${folder})
endforeach()
